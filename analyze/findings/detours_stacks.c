#include "findings/detours.h"

#include "findings/traits.h"
#include "graph/column.h"

#define MAX_HUNG_DEPTH 64

/* The objects that only stacks keep, as trees: one for each object that a stack points at. A tree
 * is lasting if its top is in the oldest generation, and otherwise passing. */
struct forest {
    struct ga_routes *routes;
    ga_object_id *top; /* by object: the top of its tree, plus one; 0 outside the trees */
    uint64_t *is_top;
    uint64_t *is_owner; /* a top of one of the user's classes */
    uint64_t *is_passing;
    GA_ARRAY(ga_object_id) moved;
    struct ga_map hung_from; /* by top: the top of the tree that it has been put below */
};

static bool is_users_class(const struct ga_heap *heap, ga_object_id object) {
    const struct ga_type *type = &heap->types.items[heap->type[object]];
    return type->element == GA_NONE &&
           ga_origin_of_type(heap, heap->type[object]) == GA_ORIGIN_USER;
}

static void find_trees(struct forest *forest) {
    const struct ga_heap *heap = forest->routes->heap;
    const struct ga_paths *paths = forest->routes->paths;
    for (uint32_t i = 0; i < paths->live_count; i++) {
        ga_object_id object = paths->order[i];
        if (paths->parent[object] != GA_NONE) {
            forest->top[object] = forest->top[paths->parent[object]];
        } else if (heap->roots.items[paths->via[object]].kind == GA_ROOT_STACK) {
            forest->top[object] = object + 1;
            ga_bits_set(forest->is_top, object);
            if (is_users_class(heap, object))
                ga_bits_set(forest->is_owner, object);
        }
        ga_object_id top = forest->top[object];
        if (top != 0 && heap->age[top - 1].gen_before < GA_GEN_OLDEST)
            ga_bits_set(forest->is_passing, object);
    }
}

static bool take_targets(struct forest *forest, ga_object_id source) {
    const struct ga_heap *heap = forest->routes->heap;
    for (ga_ref_id ref = heap->first_ref[source]; ref < heap->first_ref[source + 1]; ref++) {
        ga_object_id target = heap->ref_target[ref];
        if (!ga_bits_get(forest->is_passing, target) || !ga_heap_ref_counts(heap, ref))
            continue;
        ga_bits_clear(forest->is_passing, target);
        ga_bits_clear(forest->is_top, target);
        forest->top[target] = forest->top[source];
        ga_routes_divert(forest->routes, target, (struct ga_edge){source, ref});
        if (!ga_array_push(&forest->moved, target))
            return false;
    }
    return true;
}

/* The lasting trees take over all that they reach of the passing ones. */
static bool grow_lasting_trees(struct forest *forest) {
    const struct ga_heap *heap = forest->routes->heap;
    for (ga_object_id source = 0; source < heap->object_count; source++) {
        if (forest->top[source] != 0 && !ga_bits_get(forest->is_passing, source) &&
            !take_targets(forest, source))
            return false;
    }
    for (size_t i = 0; i < forest->moved.count; i++) {
        if (!take_targets(forest, forest->moved.items[i]))
            return false;
    }
    return true;
}

/* A tree is never put below a younger one, such as an enumerator of it, or below itself. */
static bool may_hang(const struct forest *forest, ga_object_id top, ga_object_id from) {
    const struct ga_age *age = forest->routes->heap->age;
    if (age[from].gen_before < age[top].gen_before ||
        ga_map_get(&forest->hung_from, top) != GA_NONE)
        return false;
    for (int depth = 0; depth < MAX_HUNG_DEPTH && from != top; depth++) {
        from = ga_map_get(&forest->hung_from, from);
        if (from == GA_NONE)
            return true;
    }
    return false;
}

/* Two trees may point at each other, and then the first reference decides. So a first pass puts
 * only arrays and the library's objects below owners, whatever points back from inside them. */
static bool hang_trees(struct forest *forest, bool is_first_pass) {
    const struct ga_heap *heap = forest->routes->heap;
    for (ga_object_id source = 0; source < heap->object_count; source++) {
        if (forest->top[source] == 0)
            continue;
        ga_object_id from = forest->top[source] - 1;
        if (is_first_pass && !ga_bits_get(forest->is_owner, from))
            continue;
        for (ga_ref_id ref = heap->first_ref[source]; ref < heap->first_ref[source + 1]; ref++) {
            ga_object_id top = heap->ref_target[ref];
            if (!ga_bits_get(forest->is_top, top) || !ga_heap_ref_counts(heap, ref) ||
                (is_first_pass && ga_bits_get(forest->is_owner, top)) ||
                !may_hang(forest, top, from))
                continue;
            if (!ga_map_put(&forest->hung_from, top, from))
                return false;
            ga_routes_divert(forest->routes, top, (struct ga_edge){source, ref});
        }
    }
    return true;
}

/* Many frames may point at one object. The outermost of the user's, which comes last, is the one
 * that owns it, and the same in every capture. */
static void prefer_outer_frames(struct forest *forest) {
    const struct ga_heap *heap = forest->routes->heap;
    for (ga_root_id id = 0; id < heap->roots.count; id++) {
        const struct ga_root *root = &heap->roots.items[id];
        if (root->kind == GA_ROOT_STACK && !root->inferred &&
            ga_origin_is_users_method(&heap->origins, root->name) &&
            ga_bits_get(forest->is_top, root->object) &&
            ga_routes_up(forest->routes, root->object).source == GA_NONE)
            ga_routes_divert(forest->routes, root->object, (struct ga_edge){GA_NONE, id});
    }
}

bool ga_detours_around_stacks(struct ga_routes *routes) {
    uint32_t count = routes->heap->object_count;
    struct forest forest = {
        .routes = routes,
        .top = ga_column_new(count, sizeof *forest.top),
        .is_top = ga_bits_new(count),
        .is_owner = ga_bits_new(count),
        .is_passing = ga_bits_new(count),
    };
    bool ok = forest.top != NULL && forest.is_top != NULL && forest.is_owner != NULL &&
              forest.is_passing != NULL;
    if (ok)
        find_trees(&forest);
    ok = ok && grow_lasting_trees(&forest) && hang_trees(&forest, true) &&
         hang_trees(&forest, false);
    if (ok)
        prefer_outer_frames(&forest);
    free(forest.top);
    free(forest.is_top);
    free(forest.is_owner);
    free(forest.is_passing);
    ga_array_free(&forest.moved);
    ga_map_free(&forest.hung_from);
    return ok;
}
