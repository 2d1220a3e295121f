#include "findings/detours.h"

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
    {{"System.Threading.CancellationTokenSource+Registrations", NULL},
     {"System.Threading.CancellationTokenSource+CallbackNode", NULL},
     "Next"},
};

static bool has_shape(const char *name, struct name_shape shape) {
    if (shape.end == NULL)
        return strcmp(name, shape.start) == 0;
    return ga_starts_with(name, shape.start) && ga_ends_with(name, shape.end);
}

struct list_search {
    struct ga_routes *routes;
    const char **link_of_owner; /* by type */
    bool *is_node;              /* by type */
    uint64_t *followed;         /* by object */
};

/* An owner whose own route has no node in it cannot become part of a cycle. */
static bool is_clear_of_nodes(const struct list_search *search, ga_object_id object) {
    for (int depth = 0; depth < MAX_OWNER_DEPTH; depth++) {
        if (search->is_node[search->routes->heap->type[object]])
            return false;
        object = ga_routes_up(search->routes, object).source;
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

static void follow_list(struct list_search *search, struct ga_edge edge, const char *link) {
    const struct ga_heap *heap = search->routes->heap;
    while (edge.via != GA_NONE && ga_heap_ref_counts(heap, edge.via)) {
        ga_object_id node = heap->ref_target[edge.via];
        if (!search->is_node[heap->type[node]] || ga_bits_get(search->followed, node))
            break;
        ga_bits_set(search->followed, node);
        ga_routes_divert(search->routes, node, edge);
        edge = (struct ga_edge){node, find_link(heap, node, link)};
    }
}

static void follow_lists(struct list_search *search) {
    const struct ga_heap *heap = search->routes->heap;
    for (ga_object_id owner = 0; owner < heap->object_count; owner++) {
        const char *link = search->link_of_owner[heap->type[owner]];
        if (link == NULL || !ga_paths_is_live(search->routes->paths, owner) ||
            !is_clear_of_nodes(search, owner))
            continue;
        for (ga_ref_id ref = heap->first_ref[owner]; ref < heap->first_ref[owner + 1]; ref++)
            follow_list(search, (struct ga_edge){owner, ref}, link);
    }
}

bool ga_detours_through_owners(struct ga_routes *routes) {
    const struct ga_heap *heap = routes->heap;
    struct list_search search = {
        .routes = routes,
        .link_of_owner = calloc(heap->types.count + 1, sizeof *search.link_of_owner),
        .is_node = calloc(heap->types.count + 1, sizeof *search.is_node),
        .followed = ga_bits_new(heap->object_count),
    };
    bool ok = search.link_of_owner != NULL && search.is_node != NULL && search.followed != NULL;
    for (ga_type_id type = 0; ok && type < heap->types.count; type++) {
        for (size_t i = 0; i < GA_COUNT_OF(owned_lists); i++) {
            if (has_shape(heap->types.items[type].name, owned_lists[i].owner))
                search.link_of_owner[type] = owned_lists[i].link;
            if (has_shape(heap->types.items[type].name, owned_lists[i].node))
                search.is_node[type] = true;
        }
    }
    if (ok)
        follow_lists(&search);
    free(search.link_of_owner);
    free(search.is_node);
    free(search.followed);
    return ok;
}
