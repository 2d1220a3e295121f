/* Arrays with an item for every object or reference. */
#ifndef GA_GRAPH_COLUMN_H
#define GA_GRAPH_COLUMN_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Like calloc, and freed with free, but never NULL for no items. A large array asks for huge pages,
 * which saves most of the cost of touching it and of jumping about in it. */
void *ga_column_new(size_t count, size_t item_size);

/* The same for one that stays mostly untouched, and so takes little memory. */
void *ga_column_new_sparse(size_t count, size_t item_size);

/* A column of bits, all clear. It stays in the processor's cache where a wider one would not. */
static inline uint64_t *ga_bits_new(size_t count) {
    return ga_column_new(count / 64 + 1, sizeof(uint64_t));
}

static inline bool ga_bits_get(const uint64_t *bits, uint32_t index) {
    return bits[index / 64] >> index % 64 & 1;
}

static inline void ga_bits_set(uint64_t *bits, uint32_t index) {
    bits[index / 64] |= (uint64_t)1 << index % 64;
}

static inline void ga_bits_clear(uint64_t *bits, uint32_t index) {
    bits[index / 64] &= ~((uint64_t)1 << index % 64);
}

/* How many items ahead a loop prefetches; where one load depends on another, the first goes twice
 * as far. Waiting for memory is otherwise most of the time that a graph takes. */
#define GA_LOOKAHEAD 16

#endif
