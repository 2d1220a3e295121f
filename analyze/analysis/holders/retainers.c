#include "analysis/holders/retainers.h"

#include "analysis/holders/starts.h"

#define MAX_RETAINERS 20
/* An object is large, and a retainer worth listing, from this fraction of the live bytes. */
#define LARGE_FRACTION 100
struct census {
    uint32_t live;
    uint32_t large;
};

struct search {
    struct ga_holder_paths *holder_paths;
    struct ga_shares *shares;
    struct census *census; /* by type */
    struct ga_map share_of_path;
    struct ga_map share_of_holder;
};

/* With no survivors to go by, a sibling is a field of one among many like objects. */
static bool is_sibling(const struct ga_holder_path *path, const void *context) {
    const struct census *census = &((const struct census *)context)[path->owner];
    return census->live > GA_FEW_OWNERS && (census->large == 0 || census->large > GA_FEW_OWNERS);
}

/* GA_NONE when memory runs out. */
static uint32_t share_by_holder(struct search *search, ga_object_id object) {
    ga_holder_path_id path = ga_holder_paths_of_object(search->holder_paths, object);
    uint32_t index = ga_map_get(&search->share_of_path, path);
    if (index != GA_NONE)
        return index;
    ga_holder_id holder =
        ga_holder_paths_holder(search->holder_paths, path, is_sibling, search->census);
    index = ga_map_get(&search->share_of_holder, holder);
    if (index == GA_NONE) {
        index = search->shares->all.count;
        struct ga_share empty = {.kind = GA_FINDING_HELD, .merged_into = GA_NONE};
        if (!ga_array_push(&search->shares->all, empty) ||
            !ga_array_push(&search->shares->all.items[index].holders, holder) ||
            !ga_map_put(&search->share_of_holder, holder, index))
            return GA_NONE;
    }
    return ga_map_put(&search->share_of_path, path, index) ? index : GA_NONE;
}

static uint64_t take_census(const struct ga_analysis_context *context,
                            const struct ga_dominators *dominators, struct census *census) {
    const struct ga_heap *heap = context->heap;
    uint64_t live_bytes = 0;
    for (ga_object_id object = 0; object < heap->object_count; object++) {
        if (dominators->dominator[object] == GA_NONE)
            live_bytes += ga_sizes_get(&dominators->retained, object);
    }
    uint64_t large = live_bytes / LARGE_FRACTION + 1;
    for (ga_object_id object = 0; object < heap->object_count; object++) {
        struct census *of_type =
            &census[context->traits.types[ga_heap_type(heap, object)].namesake];
        of_type->live += ga_sizes_get(&dominators->retained, object) > 0;
        of_type->large += ga_sizes_get(&dominators->retained, object) >= large;
    }
    return large;
}

/* A small object takes all that it dominates with it. A large one is taken apart, so that a
 * service's two caches are two retainers, and what holds the service is left with the rest. */
static bool share_out(struct search *search, const struct ga_dominators *dominators,
                      uint64_t large) {
    const struct ga_analysis_context *context = search->holder_paths->holders->context;
    const struct ga_paths *paths = context->paths;
    struct ga_ids *share_of = &search->shares->of_object;
    for (uint32_t i = 0; i < paths->live_count; i++) {
        ga_object_id object = paths->order[i];
        ga_object_id dominator = dominators->dominator[object];
        bool inherits =
            dominator != GA_NONE && ga_sizes_get(&dominators->retained, dominator) < large;
        uint32_t index =
            inherits ? ga_ids_get(share_of, dominator) : share_by_holder(search, object);
        if (index == GA_NONE)
            return false;
        ga_ids_set(share_of, object, index);
        struct ga_share *share = &search->shares->all.items[index];
        share->objects++;
        share->bytes += ga_heap_size(context->heap, object);
        if (!inherits)
            share->edges += paths->parent[object] == GA_NONE ||
                            ga_ids_get(share_of, paths->parent[object]) != index;
    }
    return true;
}

bool ga_retainers_find(struct ga_holder_paths *holder_paths, const struct ga_dominators *dominators,
                       struct ga_shares *shares) {
    const struct ga_analysis_context *context = holder_paths->holders->context;
    *shares = (struct ga_shares){.tree = context->paths};
    struct search search = {.holder_paths = holder_paths, .shares = shares};
    search.census = calloc(context->heap->types.count + 1, sizeof *search.census);
    bool ok =
        ga_ids_new(&shares->of_object, context->heap->object_count, 0) && search.census != NULL;
    if (ok) {
        uint64_t large = take_census(context, dominators, search.census);
        ok = share_out(&search, dominators, large) &&
             ga_shares_rank(shares, holder_paths->holders, MAX_RETAINERS, large);
    }
    free(search.census);
    ga_map_free(&search.share_of_path);
    ga_map_free(&search.share_of_holder);
    return ok;
}
