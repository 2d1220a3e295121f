/* What depends on the processor. One file of this folder defines it for each. */
#ifndef GA_ARCH_ARCH_H
#define GA_ARCH_ARCH_H

#include <elf.h>
#include <stdbool.h>
#include <stdint.h>

#define GA_ARCH_NAME "x86-64"
#define GA_ARCH_ELF_MACHINE EM_X86_64
#define GA_PAGE_SIZE ((uint64_t)4096)

/* The stack pointer of a frame, and the registers that calls preserve. */
struct ga_arch_registers {
    uint64_t stack_pointer;
    uint64_t preserved[6];
};

/* From the CONTEXT structure of .NET. False if that is too small. */
bool ga_arch_read_context(const uint64_t *context, uint32_t size,
                          struct ga_arch_registers *registers);

/* A .NET method's entry point is nearly always a stub of this size, called a fixup precode. Given
 * its bytes, this finds where the stub has its method. 0 if they are no such stub. */
#define GA_ARCH_PRECODE_SIZE 13
uint64_t ga_arch_precode_slot(const uint8_t *bytes, uint64_t address);

#endif
