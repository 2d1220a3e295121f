/* Reads a process's memory at addresses that may be wrong, without faulting and without a signal
 * handler. Pages found readable are remembered, so a peek must not outlive the mappings it saw. */
#ifndef GA_BASE_PEEK_H
#define GA_BASE_PEEK_H

#include "arch/arch.h"

#include <stddef.h>

/* The memory of another process, such as a core file has. */
struct ga_memory {
    /* Where these bytes are mapped here, in one piece and for good; or NULL. */
    const void *(*locate)(const struct ga_memory *memory, uint64_t address, size_t size);
};

#define GA_OWN_MEMORY ((const struct ga_memory *)NULL)

/* For an address that is known to be right. In this process it costs nothing. */
static inline const void *ga_memory_at(const struct ga_memory *memory, uint64_t address,
                                       size_t size) {
    return memory ? memory->locate(memory, address, size) : (const void *)address;
}

struct ga_peek {
    const struct ga_memory *memory;
    uint64_t readable[1024]; /* page numbers, direct-mapped */
};

/* The bytes, or NULL. */
const void *ga_peek_at(struct ga_peek *peek, uint64_t address, size_t size);

/* Each gives 0 for memory that cannot be read, so a chain of them needs one check at its end. */
uint64_t ga_peek_word(struct ga_peek *peek, uint64_t address);
uint32_t ga_peek_u32(struct ga_peek *peek, uint64_t address);

#endif
