/* Liveness, and the shortest path from a root to each live object. */
#ifndef GA_GRAPH_PATHS_H
#define GA_GRAPH_PATHS_H

#include "graph/heap.h"

/* Roots are searched from in tiers, breadth first, and an object belongs to the first tier that
 * reaches it: statics; handles and the runtime's own; stacks; the finalizer queue; inferred roots.
 */
struct ga_paths {
    ga_object_id *parent; /* GA_NONE for an object that a root holds, and for a dead one */
    /* The reference from the parent; with no parent, the root; GA_NONE for a dead object. */
    uint32_t *via;
    ga_object_id *order; /* the live objects, each after its parent */
    uint32_t live_count;
};

bool ga_paths_compute(const struct ga_heap *heap, struct ga_paths *paths, struct ga_error *error);
void ga_paths_free(struct ga_paths *paths);

static inline bool ga_paths_is_live(const struct ga_paths *paths, ga_object_id object) {
    return paths->via[object] != GA_NONE;
}

/* False for an inferred root that was not needed, which every analysis and the dump leave out. */
static inline bool ga_paths_root_counts(const struct ga_heap *heap, const struct ga_paths *paths,
                                        ga_root_id id) {
    const struct ga_root *root = &heap->roots.items[id];
    return !root->inferred ||
           (paths->parent[root->object] == GA_NONE && paths->via[root->object] == id);
}

#endif
