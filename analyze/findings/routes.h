/* The way up from an object to a root, for holders and chains. It is the shortest path, with two
 * kinds of detour where that would hide the field to change:
 *
 * - The nodes of a few lists in the base library go up through the list's owner. The shortest path
 *   to one timer may lead through any other, and that to a ThreadLocal's value leads through the
 *   thread.
 * - An object that a stack points at goes up through another object that holds it. Compiled code
 *   keeps pointers to the insides of whatever it is working on. */
#ifndef GA_FINDINGS_ROUTES_H
#define GA_FINDINGS_ROUTES_H

#include "graph/paths.h"

/* A reference, or a root when `source` is GA_NONE. */
struct ga_edge {
    ga_object_id source;
    uint32_t via; /* the reference or the root; GA_NONE when nothing leads to the object */
};

struct ga_routes {
    const struct ga_heap *heap;
    const struct ga_paths *paths;
    bool *is_node;    /* by type: of one of those lists */
    bool *has_detour; /* by type: some object of it has one */
    struct ga_map detour_of;
    GA_ARRAY(struct ga_edge) detours;
};

bool ga_routes_compute(const struct ga_heap *heap, const struct ga_paths *paths,
                       struct ga_routes *routes);
void ga_routes_free(struct ga_routes *routes);

/* Following these from a live object always ends at a root. */
static inline struct ga_edge ga_routes_up(const struct ga_routes *routes, ga_object_id object) {
    if (routes->has_detour[routes->heap->type[object]]) {
        uint32_t detour = ga_map_get(&routes->detour_of, object);
        if (detour != GA_NONE)
            return routes->detours.items[detour];
    }
    return (struct ga_edge){routes->paths->parent[object], routes->paths->via[object]};
}

#endif
