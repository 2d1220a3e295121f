#include "findings/routes.h"

#include "base/text.h"
#include "graph/column.h"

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

static bool add_detour(struct ga_routes *routes, ga_object_id object, struct ga_edge edge) {
    routes->has_detour[routes->heap->type[object]] = true;
    return ga_map_put(&routes->detour_of, object, routes->detours.count) &&
           ga_array_push(&routes->detours, edge);
}

static bool follow_list(struct ga_routes *routes, struct ga_edge edge, const char *link) {
    const struct ga_heap *heap = routes->heap;
    while (edge.via != GA_NONE && ga_heap_ref_counts(heap, edge.via)) {
        ga_object_id node = heap->ref_target[edge.via];
        if (!routes->is_node[heap->type[node]] || ga_map_get(&routes->detour_of, node) != GA_NONE)
            break;
        if (!add_detour(routes, node, edge))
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

/* The objects that only stacks keep, as trees: one for each object that a stack points at. */
struct stack_trees {
    ga_object_id *top; /* by object: the top of its tree, plus one; 0 outside the trees */
    uint64_t *is_top;
    struct ga_map hung_from; /* by top: the top of the tree that it has been put below */
};

/* Nodes and what is below them are left out, so that the two kinds of detour make no cycle. */
static void find_stack_trees(const struct ga_routes *routes, struct stack_trees *trees) {
    const struct ga_heap *heap = routes->heap;
    const struct ga_paths *paths = routes->paths;
    for (uint32_t i = 0; i < paths->live_count; i++) {
        ga_object_id object = paths->order[i];
        if (routes->is_node[heap->type[object]])
            continue;
        if (paths->parent[object] != GA_NONE) {
            trees->top[object] = trees->top[paths->parent[object]];
        } else if (heap->roots.items[paths->via[object]].kind == GA_ROOT_STACK) {
            trees->top[object] = object + 1;
            ga_bits_set(trees->is_top, object);
        }
    }
}

/* What lasts is never put below something younger, such as an enumerator of it. */
static bool may_hang(const struct ga_heap *heap, const struct stack_trees *trees, ga_object_id top,
                     ga_object_id from) {
    if (heap->age[from].gen_before < heap->age[top].gen_before)
        return false;
    for (int depth = 0; depth < MAX_OWNER_DEPTH && from != top; depth++) {
        from = ga_map_get(&trees->hung_from, from);
        if (from == GA_NONE)
            return true;
    }
    return false;
}

static bool hang_stack_trees(struct ga_routes *routes, struct stack_trees *trees) {
    const struct ga_heap *heap = routes->heap;
    for (ga_object_id source = 0; source < heap->object_count; source++) {
        if (trees->top[source] == 0)
            continue;
        ga_object_id from = trees->top[source] - 1;
        for (ga_ref_id ref = heap->first_ref[source]; ref < heap->first_ref[source + 1]; ref++) {
            ga_object_id top = heap->ref_target[ref];
            if (!ga_bits_get(trees->is_top, top) || !ga_heap_ref_counts(heap, ref) ||
                ga_map_get(&trees->hung_from, top) != GA_NONE || !may_hang(heap, trees, top, from))
                continue;
            if (!ga_map_put(&trees->hung_from, top, from) ||
                !add_detour(routes, top, (struct ga_edge){source, ref}))
                return false;
        }
    }
    return true;
}

static bool avoid_stacks(struct ga_routes *routes) {
    struct stack_trees trees = {
        .top = ga_column_new(routes->heap->object_count, sizeof *trees.top),
        .is_top = ga_bits_new(routes->heap->object_count),
    };
    bool ok = trees.top != NULL && trees.is_top != NULL;
    if (ok)
        find_stack_trees(routes, &trees);
    ok = ok && hang_stack_trees(routes, &trees);
    free(trees.top);
    free(trees.is_top);
    ga_map_free(&trees.hung_from);
    return ok;
}

bool ga_routes_compute(const struct ga_heap *heap, const struct ga_paths *paths,
                       struct ga_routes *routes) {
    *routes = (struct ga_routes){.heap = heap, .paths = paths};
    routes->is_node = calloc(heap->types.count + 1, sizeof *routes->is_node);
    routes->has_detour = calloc(heap->types.count + 1, sizeof *routes->has_detour);
    const char **link_of_owner = calloc(heap->types.count + 1, sizeof *link_of_owner);
    bool ok = routes->is_node != NULL && routes->has_detour != NULL && link_of_owner != NULL;
    for (ga_type_id type = 0; ok && type < heap->types.count; type++) {
        for (size_t i = 0; i < GA_COUNT_OF(owned_lists); i++) {
            if (has_shape(heap->types.items[type].name, owned_lists[i].owner))
                link_of_owner[type] = owned_lists[i].link;
            if (has_shape(heap->types.items[type].name, owned_lists[i].node))
                routes->is_node[type] = true;
        }
    }
    ok = ok && follow_lists(routes, link_of_owner) && avoid_stacks(routes);
    free(link_of_owner);
    return ok;
}

void ga_routes_free(struct ga_routes *routes) {
    free(routes->is_node);
    free(routes->has_detour);
    ga_map_free(&routes->detour_of);
    ga_array_free(&routes->detours);
    *routes = (struct ga_routes){0};
}
