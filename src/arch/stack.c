#include "arch/stack.h"

#include "arch/arch.h"

#include <stddef.h>
#include <sys/mman.h>

#define GUARD_SIZE ((size_t)64 * 1024)
#define STACK_SIZE ((size_t)256 * 1024)

/* Between a frame's address and the free part of its stack. */
#define FRAME_MARGIN 1024

#define MAPPING_SIZE (GUARD_SIZE + STACK_SIZE)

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

void ga_stack_run(struct ga_stack *stack, void (*function)(void *), void *argument) {
    stack->caller_frame = __builtin_frame_address(0);
    ga_arch_call_on_stack(argument, function, stack->mapping + MAPPING_SIZE);
}

void ga_stack_run_on_callers(const struct ga_stack *stack, void (*function)(void *),
                             void *argument) {
    char *top = stack->caller_frame - FRAME_MARGIN;
    ga_arch_call_on_stack(argument, function, top - (uintptr_t)top % 16);
}
