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

struct search {
    const struct ga_heap *heap;
    struct ga_paths *paths; /* `order` is the queue as well */
    uint64_t *seen;
};

static void reach(const struct search *search, ga_object_id object, ga_object_id parent,
                  uint32_t via) {
    struct ga_paths *paths = search->paths;
    ga_bits_set(search->seen, object);
    paths->parent[object] = parent;
    paths->via[object] = via;
    paths->order[paths->live_count++] = object;
}

static void search_tier(const struct search *search, enum tier tier) {
    const struct ga_heap *heap = search->heap;
    const struct ga_paths *paths = search->paths;
    uint32_t next = paths->live_count;
    for (ga_root_id id = 0; id < heap->roots.count; id++) {
        const struct ga_root *root = &heap->roots.items[id];
        if (tier_of(root) == tier && !ga_bits_get(search->seen, root->object))
            reach(search, root->object, GA_NONE, id);
    }
    for (; next < paths->live_count; next++) {
        if (paths->live_count - next > 2 * GA_LOOKAHEAD) {
            __builtin_prefetch(&heap->first_ref[paths->order[next + 2 * GA_LOOKAHEAD]]);
            ga_ref_id soon = heap->first_ref[paths->order[next + GA_LOOKAHEAD]];
            __builtin_prefetch(&heap->ref_target[soon]);
            ga_ids_prefetch(&heap->ref_field, soon);
        }
        ga_object_id source = paths->order[next];
        ga_ref_id end = heap->first_ref[source + 1];
        for (ga_ref_id ref = heap->first_ref[source]; ref < end; ref++) {
            ga_object_id target = heap->ref_target[ref];
            if (!ga_bits_get(search->seen, target) && ga_heap_ref_counts(heap, ref))
                reach(search, target, source, ref);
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
    struct search search = {heap, paths, ga_bits_new(count)};
    bool ok = paths->parent && paths->via && paths->order && search.seen;
    if (ok) {
        memset(paths->parent, 0xFF, count * sizeof *paths->parent);
        memset(paths->via, 0xFF, count * sizeof *paths->via);
        for (enum tier tier = 0; tier < TIER_COUNT; tier++)
            search_tier(&search, tier);
    }
    free(search.seen);
    return ok || ga_fail_memory(error);
}

void ga_paths_free(struct ga_paths *paths) {
    free(paths->parent);
    free(paths->via);
    free(paths->order);
    *paths = (struct ga_paths){0};
}
