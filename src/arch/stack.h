/* A stack of the hook's own, for the work that it does on a thread of the application, whose stack
 * may be small or nearly full. One thread at a time may use it. A zeroed one has no memory yet. */
#ifndef GA_ARCH_STACK_H
#define GA_ARCH_STACK_H

#include <stdbool.h>

struct ga_stack {
    char *mapping;
    char *caller_frame; /* the lowest one on the stack of the thread that uses this */
};

bool ga_stack_create(struct ga_stack *stack);
void ga_stack_free(struct ga_stack *stack);

void ga_stack_run(struct ga_stack *stack, void (*function)(void *), void *argument);

/* Within ga_stack_run, and in a clone made there: runs a function on the stack that the thread came
 * from. The application's own code may scan that stack, or need its size. */
void ga_stack_run_on_callers(const struct ga_stack *stack, void (*function)(void *),
                             void *argument);

#endif
