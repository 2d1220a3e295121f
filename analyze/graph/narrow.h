/* Columns whose items are as narrow as their values allow. Each reserves address space for the
 * wide form and touches only what it uses, so storing a value cannot fail. */
#ifndef GA_GRAPH_NARROW_H
#define GA_GRAPH_NARROW_H

#include "base/map.h"

/* Ids of two bytes, or of four. All start as GA_NONE. */
struct ga_ids {
    void *items; /* each plus one */
    size_t count;
    bool is_wide;
};

/* Numbers of bytes. All start as 0. */
struct ga_sizes {
    uint16_t *small;
    uint64_t *large; /* where the small one is UINT16_MAX */
};

/* False when memory runs out. Ids from `expected` on still fit, at the cost of one pass. */
bool ga_ids_new(struct ga_ids *ids, size_t count, size_t expected);
bool ga_sizes_new(struct ga_sizes *sizes, size_t count);

void ga_ids_free(struct ga_ids *ids);
void ga_sizes_free(struct ga_sizes *sizes);

/* For ga_ids_set. */
void ga_ids_widen(struct ga_ids *ids);

static inline uint32_t ga_ids_get(const struct ga_ids *ids, size_t index) {
    return (ids->is_wide ? ((const uint32_t *)ids->items)[index]
                         : ((const uint16_t *)ids->items)[index]) -
           1U;
}

static inline void ga_ids_set(struct ga_ids *ids, size_t index, uint32_t id) {
    uint32_t stored = id + 1;
    if (!ids->is_wide && stored > UINT16_MAX)
        ga_ids_widen(ids);
    if (ids->is_wide)
        ((uint32_t *)ids->items)[index] = stored;
    else
        ((uint16_t *)ids->items)[index] = (uint16_t)stored;
}

static inline void ga_ids_prefetch(const struct ga_ids *ids, size_t index) {
    __builtin_prefetch((const uint16_t *)ids->items + (index << ids->is_wide));
}

static inline uint64_t ga_sizes_get(const struct ga_sizes *sizes, size_t index) {
    return sizes->small[index] < UINT16_MAX ? sizes->small[index] : sizes->large[index];
}

static inline void ga_sizes_set(struct ga_sizes *sizes, size_t index, uint64_t size) {
    sizes->small[index] = size < UINT16_MAX ? (uint16_t)size : UINT16_MAX;
    if (size >= UINT16_MAX)
        sizes->large[index] = size;
}

static inline void ga_sizes_add(struct ga_sizes *sizes, size_t index, uint64_t size) {
    ga_sizes_set(sizes, index, ga_sizes_get(sizes, index) + size);
}

static inline void ga_sizes_prefetch(const struct ga_sizes *sizes, size_t index) {
    __builtin_prefetch(&sizes->small[index]);
}

#endif
