/* What depends on the processor. A header and a source of this folder define it for each. */
#ifndef GA_ARCH_ARCH_H
#define GA_ARCH_ARCH_H

#include <elf.h>
#include <stdbool.h>
#include <stdint.h>
#include <unistd.h>

#if defined(__x86_64__)
#include "arch/x86_64.h"
#else
#include "arch/aarch64.h"
#endif

/* On arm64 the kernel chooses 4, 16 or 64 KB. A clone may ask. */
#define GA_PAGE_SIZE ((uint64_t)getpagesize())
#define GA_SMALLEST_PAGE_SIZE ((uint64_t)4096)

/* The stack pointer of a frame, and the registers that calls preserve. */
struct ga_arch_registers {
    uint64_t stack_pointer;
    uint64_t preserved[GA_ARCH_PRESERVED_REGISTERS];
};

/* From the CONTEXT structure of .NET. False if that is too small. */
bool ga_arch_read_context(const uint64_t *context, uint32_t size,
                          struct ga_arch_registers *registers);

/* A .NET method's entry point is nearly always a stub, called a fixup precode. Given its first
 * GA_ARCH_PRECODE_SIZE bytes, this finds where it has its method. 0 if they are no such stub. */
uint64_t ga_arch_precode_slot(const uint8_t *bytes, uint64_t address);

/* Calls a function with the stack pointer at `top`, which is a multiple of 16. */
void ga_arch_call_on_stack(void *argument, void (*function)(void *), void *top);

#endif
