#include "findings/routes.h"

#include "base/text.h"

#define MAX_OWNER_DEPTH 64

/* A type's name has this start and this end. With no end, the start is the whole name. */
struct name_shape {
    const char *start;
    const char *end;
};

static const struct owned_list {
    struct name_shape owner;
    struct name_shape node;
    const char *link;
} owned_lists[] = {
    {{"System.Threading.TimerQueue", NULL}, {"System.Threading.TimerQueueTimer", NULL}, "_next"},
    {{"System.Threading.ThreadLocal<", ">"},
     {"System.Threading.ThreadLocal<", ">+LinkedSlot"},
     "_next"},
};

static bool has_shape(const char *name, struct name_shape shape) {
    if (shape.end == NULL)
        return strcmp(name, shape.start) == 0;
    return ga_starts_with(name, shape.start) && ga_ends_with(name, shape.end);
}

/* An owner whose own path has no node in it cannot become part of a cycle. */
static bool is_clear_of_nodes(const struct ga_routes *routes, ga_object_id object) {
    for (int depth = 0; depth < MAX_OWNER_DEPTH; depth++) {
        if (routes->is_node[routes->heap->type[object]])
            return false;
        object = routes->paths->parent[object];
        if (object == GA_NONE)
            return true;
    }
    return false;
}

static ga_ref_id find_link(const struct ga_heap *heap, ga_object_id node, const char *link) {
    for (ga_ref_id ref = heap->first_ref[node]; ref < heap->first_ref[node + 1]; ref++) {
        ga_field_id field = heap->ref_field[ref];
        if (field != GA_NONE && strcmp(heap->fields.items[field].name, link) == 0)
            return ref;
    }
    return GA_NONE;
}

static bool follow_list(struct ga_routes *routes, struct ga_edge edge, const char *link) {
    const struct ga_heap *heap = routes->heap;
    while (edge.via != GA_NONE && ga_heap_ref_counts(heap, edge.via)) {
        ga_object_id node = heap->ref_target[edge.via];
        if (!routes->is_node[heap->type[node]] || ga_map_get(&routes->detour_of, node) != GA_NONE)
            break;
        if (!ga_map_put(&routes->detour_of, node, routes->detours.count) ||
            !ga_array_push(&routes->detours, edge))
            return false;
        edge = (struct ga_edge){node, find_link(heap, node, link)};
    }
    return true;
}

static bool follow_lists(struct ga_routes *routes, const char *const *link_of_owner) {
    const struct ga_heap *heap = routes->heap;
    for (ga_object_id owner = 0; owner < heap->object_count; owner++) {
        const char *link = link_of_owner[heap->type[owner]];
        if (link == NULL || !ga_paths_is_live(routes->paths, owner) ||
            !is_clear_of_nodes(routes, owner))
            continue;
        for (ga_ref_id ref = heap->first_ref[owner]; ref < heap->first_ref[owner + 1]; ref++) {
            if (!follow_list(routes, (struct ga_edge){owner, ref}, link))
                return false;
        }
    }
    return true;
}

bool ga_routes_compute(const struct ga_heap *heap, const struct ga_paths *paths,
                       struct ga_routes *routes) {
    *routes = (struct ga_routes){.heap = heap, .paths = paths};
    routes->is_node = calloc(heap->types.count + 1, sizeof *routes->is_node);
    const char **link_of_owner = calloc(heap->types.count + 1, sizeof *link_of_owner);
    bool ok = routes->is_node != NULL && link_of_owner != NULL;
    for (ga_type_id type = 0; ok && type < heap->types.count; type++) {
        for (size_t i = 0; i < GA_COUNT_OF(owned_lists); i++) {
            if (has_shape(heap->types.items[type].name, owned_lists[i].owner))
                link_of_owner[type] = owned_lists[i].link;
            if (has_shape(heap->types.items[type].name, owned_lists[i].node))
                routes->is_node[type] = true;
        }
    }
    ok = ok && follow_lists(routes, link_of_owner);
    free(link_of_owner);
    return ok;
}

void ga_routes_free(struct ga_routes *routes) {
    free(routes->is_node);
    ga_map_free(&routes->detour_of);
    ga_array_free(&routes->detours);
    *routes = (struct ga_routes){0};
}
