#include "arch/stack.h"

#include <stddef.h>
#include <sys/mman.h>
#include <ucontext.h>

#define GUARD_SIZE ((size_t)64 * 1024)
#define STACK_SIZE ((size_t)256 * 1024)

/* Between a frame's address and the free part of its stack. */
#define FRAME_MARGIN 1024

struct switching {
    ucontext_t from;
    ucontext_t to;
};

#define MAPPING_SIZE (GUARD_SIZE + STACK_SIZE + sizeof(struct switching))

bool ga_stack_create(struct ga_stack *stack) {
    char *mapping = mmap(NULL, MAPPING_SIZE, PROT_READ | PROT_WRITE,
                         MAP_PRIVATE | MAP_ANONYMOUS | MAP_STACK, -1, 0);
    if (mapping == MAP_FAILED)
        return false;
    stack->mapping = mapping;
    return mprotect(mapping, GUARD_SIZE, PROT_NONE) == 0;
}

void ga_stack_free(struct ga_stack *stack) {
    if (stack->mapping != NULL)
        munmap(stack->mapping, MAPPING_SIZE);
    *stack = (struct ga_stack){0};
}

static void run_on(stack_t memory, struct switching *switching, void (*function)(void *),
                   void *argument) {
    getcontext(&switching->to);
    switching->to.uc_stack = memory;
    switching->to.uc_link = &switching->from;
    makecontext(&switching->to, (void (*)(void))function, 1, argument);
    swapcontext(&switching->from, &switching->to);
}

void ga_stack_run(struct ga_stack *stack, void (*function)(void *), void *argument) {
    char *bottom = stack->mapping + GUARD_SIZE;
    stack->caller_frame = __builtin_frame_address(0);
    run_on((stack_t){.ss_sp = bottom, .ss_size = STACK_SIZE},
           (struct switching *)(bottom + STACK_SIZE), function, argument);
}

/* Only the top of a context's stack matters, so any size will do. */
void ga_stack_run_on_callers(const struct ga_stack *stack, void (*function)(void *),
                             void *argument) {
    struct switching switching;
    char *top = stack->caller_frame - FRAME_MARGIN;
    run_on((stack_t){.ss_sp = top - FRAME_MARGIN, .ss_size = FRAME_MARGIN}, &switching, function,
           argument);
}
