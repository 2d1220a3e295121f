/* The way up from an object to a root, for holders and chains: what ga_search_run found, * stored
 * as its detours from the shortest path. */
#ifndef GA_ANALYSIS_CHAINS_RETENTION_PATHS_H
#define GA_ANALYSIS_CHAINS_RETENTION_PATHS_H

#include "graph/paths.h"

/* A reference, or a root when `source` is GA_NONE. */
struct ga_edge {
    ga_object_id source;
    uint32_t via; /* the reference or the root; GA_NONE when nothing leads to the object */
};

struct ga_routes {
    const struct ga_heap *heap;
    const struct ga_paths *paths;
    bool *has_detour; /* by type: some object of it has one */
    /* By object, with `via` one too high, so that the untouched pages mean no detour. */
    struct ga_edge *detours;
};

/* Routes that are the shortest paths, until ga_groups_compute has set them. */
static inline bool ga_routes_init(const struct ga_heap *heap, const struct ga_paths *paths,
                                  struct ga_routes *routes) {
    *routes = (struct ga_routes){
        .heap = heap,
        .paths = paths,
        .has_detour = calloc(heap->types.count + 1, sizeof *routes->has_detour),
        .detours = calloc(heap->object_count + (size_t)1, sizeof *routes->detours),
    };
    return routes->has_detour != NULL && routes->detours != NULL;
}

static inline void ga_routes_free(struct ga_routes *routes) {
    free(routes->has_detour);
    free(routes->detours);
    *routes = (struct ga_routes){0};
}

/* Following these from a live object always ends at a root. */
static inline struct ga_edge ga_routes_up(const struct ga_routes *routes, ga_object_id object) {
    if (routes->has_detour[routes->heap->type[object]] && routes->detours[object].via != 0)
        return (struct ga_edge){routes->detours[object].source, routes->detours[object].via - 1};
    return (struct ga_edge){routes->paths->parent[object], routes->paths->via[object]};
}

/* Makes an edge the way up from its target. The caller sees to it that this makes no cycle. */
static inline void ga_routes_set(struct ga_routes *routes, ga_object_id object,
                                 struct ga_edge edge) {
    struct ga_edge before = ga_routes_up(routes, object);
    if (before.source == edge.source && before.via == edge.via)
        return;
    routes->has_detour[routes->heap->type[object]] = true;
    routes->detours[object] = (struct ga_edge){edge.source, edge.via + 1};
}

#endif
