/* Reads this process's memory at addresses that may be wrong, without faulting and without a signal
 * handler. Pages found readable are remembered, so a peek must not outlive the mappings it saw. */
#ifndef GA_BASE_PEEK_H
#define GA_BASE_PEEK_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define GA_PAGE_SIZE ((uint64_t)4096)

struct ga_peek {
    uint64_t readable[1024]; /* page numbers, direct-mapped */
};

bool ga_peek_is_readable(struct ga_peek *peek, uint64_t address, size_t size);

/* Each gives 0 for memory that cannot be read, so a chain of them needs one check at its end. */
uint64_t ga_peek_word(struct ga_peek *peek, uint64_t address);
uint32_t ga_peek_u32(struct ga_peek *peek, uint64_t address);

#endif
