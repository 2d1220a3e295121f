#include "graph/paths.h"

#include "graph/column.h"

#include <string.h>

enum tier {
    TIER_STATICS,
    TIER_HANDLES,
    TIER_STACKS,
    TIER_FINALIZER,
    TIER_INFERRED,
    TIER_COUNT
};

static enum tier tier_of(const struct ga_root *root) {
    if (root->inferred)
        return TIER_INFERRED;
    switch (root->kind) {
    case GA_ROOT_STATIC:
    case GA_ROOT_THREAD_STATIC:
        return TIER_STATICS;
    case GA_ROOT_STACK:
        return TIER_STACKS;
    case GA_ROOT_FINALIZER:
        return TIER_FINALIZER;
    default:
        return TIER_HANDLES;
    }
}

static void reach(struct ga_paths *paths, ga_object_id object, ga_object_id parent, uint32_t via) {
    paths->parent[object] = parent;
    paths->via[object] = via;
    paths->order[paths->live_count++] = object;
}

/* `order` is the search's queue as well. */
static void search_tier(const struct ga_heap *heap, struct ga_paths *paths, enum tier tier) {
    uint32_t next = paths->live_count;
    for (ga_root_id id = 0; id < heap->roots.count; id++) {
        const struct ga_root *root = &heap->roots.items[id];
        if (tier_of(root) == tier && !ga_paths_is_live(paths, root->object))
            reach(paths, root->object, GA_NONE, id);
    }
    for (; next < paths->live_count; next++) {
        ga_object_id source = paths->order[next];
        ga_ref_id end = heap->first_ref[source + 1];
        for (ga_ref_id ref = heap->first_ref[source]; ref < end; ref++) {
            ga_object_id target = heap->ref_target[ref];
            if (!ga_paths_is_live(paths, target) && ga_heap_ref_counts(heap, ref))
                reach(paths, target, source, ref);
        }
    }
}

bool ga_paths_compute(const struct ga_heap *heap, struct ga_paths *paths, struct ga_error *error) {
    size_t count = heap->object_count;
    *paths = (struct ga_paths){
        .parent = ga_column_new(count, sizeof *paths->parent),
        .via = ga_column_new(count, sizeof *paths->via),
        .order = ga_column_new(count, sizeof *paths->order),
    };
    if (paths->parent == NULL || paths->via == NULL || paths->order == NULL)
        return ga_fail_memory(error);
    memset(paths->parent, 0xFF, count * sizeof *paths->parent);
    memset(paths->via, 0xFF, count * sizeof *paths->via);
    for (enum tier tier = 0; tier < TIER_COUNT; tier++)
        search_tier(heap, paths, tier);
    return true;
}

void ga_paths_free(struct ga_paths *paths) {
    free(paths->parent);
    free(paths->via);
    free(paths->order);
    *paths = (struct ga_paths){0};
}
