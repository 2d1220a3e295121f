/* The way up from an object to a root, for holders and chains: what ga_search_run found, * stored
 * as its overrides from the shortest path. */
#ifndef GA_ANALYSIS_CHAINS_RETENTION_PATHS_H
#define GA_ANALYSIS_CHAINS_RETENTION_PATHS_H

#include "graph/paths.h"

/* A reference, or a root when `source` is GA_NONE. */
struct ga_edge {
    ga_object_id source;
    uint32_t via; /* the reference or the root; GA_NONE when nothing leads to the object */
};

struct ga_retention_paths {
    const struct ga_heap *heap;
    const struct ga_paths *paths;
    bool *has_override; /* by type: some object of it has one */
    /* By object, with `via` one too high, so that the untouched pages mean no override. */
    struct ga_edge *overrides;
};

/* Retention paths that are the shortest paths, until ga_groups_compute has set them. */
static inline bool ga_retention_paths_init(const struct ga_heap *heap, const struct ga_paths *paths,
                                           struct ga_retention_paths *retention_paths) {
    *retention_paths = (struct ga_retention_paths){
        .heap = heap,
        .paths = paths,
        .has_override = calloc(heap->types.count + 1, sizeof *retention_paths->has_override),
        .overrides = calloc(heap->object_count + (size_t)1, sizeof *retention_paths->overrides),
    };
    return retention_paths->has_override != NULL && retention_paths->overrides != NULL;
}

static inline void ga_retention_paths_free(struct ga_retention_paths *retention_paths) {
    free(retention_paths->has_override);
    free(retention_paths->overrides);
    *retention_paths = (struct ga_retention_paths){0};
}

/* Following these from a live object always ends at a root. */
static inline struct ga_edge ga_retention_paths_up(const struct ga_retention_paths *retention_paths,
                                                   ga_object_id object) {
    if (retention_paths->has_override[ga_heap_type(retention_paths->heap, object)] &&
        retention_paths->overrides[object].via != 0)
        return (struct ga_edge){retention_paths->overrides[object].source,
                                retention_paths->overrides[object].via - 1};
    return (struct ga_edge){retention_paths->paths->parent[object],
                            retention_paths->paths->via[object]};
}

/* Makes an edge the way up from its target. The caller sees to it that this makes no cycle. */
static inline void ga_retention_paths_set(struct ga_retention_paths *retention_paths,
                                          ga_object_id object, struct ga_edge edge) {
    struct ga_edge before = ga_retention_paths_up(retention_paths, object);
    if (before.source == edge.source && before.via == edge.via)
        return;
    retention_paths->has_override[ga_heap_type(retention_paths->heap, object)] = true;
    retention_paths->overrides[object] = (struct ga_edge){edge.source, edge.via + 1};
}

#endif
