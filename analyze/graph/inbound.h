/* Every reference, in order of its target. */
#ifndef GA_GRAPH_INBOUND_H
#define GA_GRAPH_INBOUND_H

#include "graph/heap.h"

#define GA_INBOUND_CHUNK 2048

/* Moves *next past a chunk of references, and lists those that lead to an object from `low` up to
 * `high`, and in `targets` unless that is NULL. Returns how many. It has no branch for references
 * that jump about to mispredict. */
size_t ga_inbound_pick(const struct ga_heap *heap, const uint64_t *targets, ga_object_id low,
                       ga_object_id high, ga_ref_id *next, ga_ref_id *picked);

/* The source of a reference, for a loop that comes from one of `earlier`'s. */
static inline ga_object_id ga_inbound_source(const struct ga_heap *heap, ga_object_id earlier,
                                             ga_ref_id ref) {
    while (heap->first_ref[earlier + 1] <= ref)
        earlier++;
    return earlier;
}

/* `slot` is the reference's position among those of its source. False stops the visit. */
typedef bool ga_inbound_visitor(void *context, ga_object_id target, ga_object_id source,
                                uint32_t slot);

/* Visits in order of target, source and slot. If `targets` is not NULL, it has a bit for each
 * target that is wanted. It borrows 4 bytes an object and 2 a reference. False when memory runs out
 * or the visitor stops it. */
bool ga_inbound_visit(const struct ga_heap *heap, const uint64_t *targets,
                      ga_inbound_visitor *visit, void *context);

#endif
