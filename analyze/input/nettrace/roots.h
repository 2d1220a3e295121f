/* The roots and the generations of one heap walk. Each is false when memory runs out. */
#ifndef GA_INPUT_NETTRACE_ROOTS_H
#define GA_INPUT_NETTRACE_ROOTS_H

#include "graph/heap.h"
#include "input/nettrace/walks.h"

/* Adds to *dangling the roots that point at no node. */
bool ga_walk_roots(const struct ga_trace *trace, const struct ga_traced_walk *walk,
                   struct ga_heap *heap, uint64_t *dangling);

/* *found tells whether the walk has generations at all. */
bool ga_walk_generations(const struct ga_trace *trace, const struct ga_traced_walk *walk,
                         struct ga_heap *heap, bool *found);

#endif
