/* Reads the headers of glibc's or musl's allocator, in a clone. It takes no lock, so a thread may
 * have been halfway through a change: a heap counts only if its chunks add up to its size. */
#ifndef GA_CAPTURE_MEMORY_MALLOC_HEAPS_H
#define GA_CAPTURE_MEMORY_MALLOC_HEAPS_H

#include "base/pages.h"
#include "spool/writer.h"

/* Smaller ones are only counted by size. */
#define GA_MALLOC_LEAST_BLOCK 256

struct ga_malloc_block {
    uint64_t address;
    uint64_t size : 63;
    uint64_t is_owned : 1;
};

/* A zeroed one has read nothing. */
struct ga_malloc_heaps {
    uint64_t used;
    uint64_t free;
    uint64_t unread;
    uint64_t arenas;
    uint64_t resident;
    uint64_t resident_free;
    uint64_t small_counts[GA_MALLOC_LEAST_BLOCK / 16];
    struct ga_pages blocks; /* struct ga_malloc_block of those in use, in order of address */
};

/* Each takes readable memory, in order of address. The first is for glibc's main arena. The second
 * reads a further heap, or a chunk or a group with a mapping of its own, if one starts at this
 * page, and returns its size, or else 0. */
void ga_malloc_heaps_read_main(struct ga_malloc_heaps *heaps, uint64_t start, uint64_t end);
uint64_t ga_malloc_heaps_read_at(struct ga_malloc_heaps *heaps, uint64_t start, uint64_t end);

/* What the second would return. */
uint64_t ga_malloc_heaps_size_at(uint64_t start, uint64_t end);

/* The block that malloc returned as this address, or NULL. */
struct ga_malloc_block *ga_malloc_heaps_find(const struct ga_malloc_heaps *heaps, uint64_t address);

/* Writes the totals, and the sizes that take most among the blocks with no owner. */
void ga_malloc_heaps_write(const struct ga_malloc_heaps *heaps, struct ga_spool_writer *spool);

#endif
