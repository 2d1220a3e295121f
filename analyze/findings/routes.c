#include "findings/routes.h"

#include "findings/detours.h"

bool ga_routes_compute(const struct ga_heap *heap, const struct ga_paths *paths,
                       struct ga_routes *routes) {
    *routes = (struct ga_routes){
        .heap = heap,
        .paths = paths,
        .has_detour = calloc(heap->types.count + 1, sizeof *routes->has_detour),
        .detours = calloc(heap->object_count + (size_t)1, sizeof *routes->detours),
    };
    return routes->has_detour != NULL && routes->detours != NULL &&
           ga_detours_around_stacks(routes) && ga_detours_through_owners(routes);
}

void ga_routes_free(struct ga_routes *routes) {
    free(routes->has_detour);
    free(routes->detours);
    *routes = (struct ga_routes){0};
}
