/* The dominator tree of the live objects, below one root that stands for all roots. */
#ifndef GA_GRAPH_DOMINATORS_H
#define GA_GRAPH_DOMINATORS_H

#include "graph/heap.h"

struct ga_dominators {
    ga_object_id *dominator;  /* GA_NONE when only the roots dominate it, and for a dead object */
    struct ga_sizes retained; /* its own size and that of all it dominates; 0 for a dead object */
    uint64_t *live;           /* bits */
};

/* An inferred root counts only if no other kind reaches its object, as for ga_paths. */
bool ga_dominators_compute(const struct ga_heap *heap, struct ga_dominators *dominators,
                           struct ga_error *error);
void ga_dominators_free(struct ga_dominators *dominators);

#endif
