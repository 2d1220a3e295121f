/* How the heap's values are stored in a dump. GA_UNKNOWN becomes NULL. */
#ifndef GA_STORE_STORED_H
#define GA_STORE_STORED_H

#include "graph/heap.h"

static inline uint64_t ga_stored_id(uint32_t id) {
    return id == GA_NONE ? GA_UNKNOWN : (uint64_t)id + 1;
}

static inline uint64_t ga_stored_gen(unsigned gen) {
    return gen == GA_GEN_UNKNOWN ? GA_UNKNOWN : gen;
}

#endif
