/* A thread's registers in a core file, as .NET's debugging library wants them. */
#ifndef GA_ARCH_CONTEXT_H
#define GA_ARCH_CONTEXT_H

#include <stdbool.h>
#include <stdint.h>
#include <sys/procfs.h>

/* The processor's number in a PE file. */
extern const uint32_t ga_arch_pe_machine;

/* Fills a CONTEXT structure. False if that is too small. */
bool ga_arch_write_context(const struct elf_prstatus *thread, uint8_t *context, uint32_t size);

#endif
