/* Finds the object at an address, in about two memory accesses and two bytes an object. */
#ifndef GA_INPUT_COMMON_ADDRESSES_H
#define GA_INPUT_COMMON_ADDRESSES_H

#include "graph/heap.h"

/* Objects with no large gap between them. Its addresses fall into buckets of equal width. */
struct ga_address_span {
    uint64_t start;
    uint64_t last; /* the address of its last object */
    unsigned shift;
    size_t first_bucket;
};

struct ga_addresses {
    const struct ga_heap *heap;
    GA_ARRAY(struct ga_address_span) spans;
    ga_object_id *buckets; /* the first object at or after each bucket's start */
};

/* Needs the heap's addresses. Without its sizes, an object reaches up to the next. False when
 * memory runs out. */
bool ga_addresses_index(struct ga_addresses *addresses, const struct ga_heap *heap);

/* The object that starts at the address, or that contains it; GA_NONE if there is none. */
ga_object_id ga_addresses_find(const struct ga_addresses *addresses, uint64_t address);
ga_object_id ga_addresses_find_container(const struct ga_addresses *addresses, uint64_t address);

#define GA_ADDRESSES_BATCH 64

/* ga_addresses_find for up to a batch of addresses, whose waits for memory then overlap. */
void ga_addresses_find_batch(const struct ga_addresses *addresses, const uint64_t *targets,
                             size_t count, ga_object_id *objects);

void ga_addresses_free(struct ga_addresses *addresses);

#endif
