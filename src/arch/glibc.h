/* The private layouts of the GNU C library, as facts to check against: its allocator's headers. */
#ifndef GA_ARCH_GLIBC_H
#define GA_ARCH_GLIBC_H

#include <stdint.h>

/* A chunk starts with the size of the one before, if that is free, and with its own size, whose low
 * bits are these. Its user gets the address after the two. */
#define GA_GLIBC_HEADER 16
#define GA_GLIBC_PREVIOUS_IS_USED 1
#define GA_GLIBC_IS_MAPPED 2
#define GA_GLIBC_FLAGS ((uint64_t)7)

/* Each arena but the first has heaps that are aligned to this size. */
#define GA_GLIBC_HEAP_SIZE ((uint64_t)64 * 1024 * 1024)

struct ga_glibc_heap {
    uint64_t arena; /* in the first of its heaps, right after this header */
    uint64_t previous;
    uint64_t size;
    uint64_t writable_size;
};

/* The header has grown with time, and an arena is about this large. */
#define GA_GLIBC_HEAP_HEADER_MAX 64
#define GA_GLIBC_ARENA_MIN 2048
#define GA_GLIBC_ARENA_MAX 2400

#endif
