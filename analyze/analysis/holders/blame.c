#include "analysis/holders/blame.h"

/* Following every holder path's edges to their ends would be quadratic. The types that make a field
 * a sibling lie near its edges, so each holder path gets a share of a fixed number of references.
 */
#define REFS_FOR_ALL_PATHS 8000000
#define MIN_REFS 64
#define MAX_REFS 20000
#define MAX_BASES 32

/* One of a holder path's targets for each of their types. */
struct sample {
    ga_holder_path_id path;
    ga_object_id target;
};

struct search {
    const struct ga_analysis_context *context;
    const struct ga_holders *holders;
    GA_ARRAY(struct sample) samples;
    bool *held; /* by type: some held survivor has it */
    /* The mark of the holder path that last reached each type and each object. */
    uint32_t *type_mark;
    uint32_t *object_mark;
    uint32_t mark;
    GA_ARRAY(ga_object_id) queue;
};

static int compare_samples(const void *left, const void *right) {
    const struct sample *a = left;
    const struct sample *b = right;
    return a->path != b->path ? GA_ORDER(a->path, b->path) : GA_ORDER(a->target, b->target);
}

static bool take_samples(struct search *search, struct ga_holder_paths *holder_paths,
                         const struct ga_survivors *survivors) {
    struct ga_map seen = {0};
    struct ga_entry_cursor cursor = {0};
    struct ga_entry entry;
    bool ok = true;
    while (ok && ga_survivors_next_entry(survivors, &cursor, &entry)) {
        if (entry.kind != GA_FINDING_HELD || entry.edge.source == GA_NONE)
            continue;
        ga_holder_path_id path = ga_holder_paths_of_edge(holder_paths, entry.edge);
        uint64_t key = ga_map_pair(path, ga_heap_type(search->context->heap, entry.target));
        if (ga_map_get(&seen, key) == GA_NONE)
            ok = ga_map_put(&seen, key, 0) &&
                 ga_array_push(&search->samples, (struct sample){path, entry.target});
    }
    ga_map_free(&seen);
    ga_array_sort(&search->samples, compare_samples);
    return ok;
}

static bool visit(struct search *search, ga_object_id object) {
    const struct ga_heap *heap = search->context->heap;
    if (!heap->age[object].survivor || search->object_mark[object] == search->mark)
        return true;
    search->object_mark[object] = search->mark;
    ga_type_id type = ga_heap_type(heap, object);
    for (int depth = 0; type != GA_NONE && depth < MAX_BASES; depth++) {
        search->type_mark[search->context->traits.types[type].namesake] = search->mark;
        type = heap->types.items[type].base;
    }
    return ga_array_push(&search->queue, object);
}

static bool spread(struct search *search, size_t budget) {
    const struct ga_heap *heap = search->context->heap;
    for (size_t next = 0; next < search->queue.count && budget > 0; next++) {
        ga_object_id object = search->queue.items[next];
        /* One large array must leave something for what lies below it. */
        size_t allowed = budget / 4 + 1;
        for (ga_ref_id ref = heap->first_ref[object];
             ref < heap->first_ref[object + 1] && allowed > 0; ref++, allowed--, budget--) {
            if (ga_heap_ref_counts(heap, ref) && !visit(search, heap->ref_target[ref]))
                return false;
        }
    }
    return true;
}

static bool is_sibling(const struct ga_holder_path *path, const void *context) {
    const struct search *search = context;
    if (search->type_mark[path->owner] == search->mark ||
        (path->young && search->held[path->owner]))
        return true;
    /* The nodes of one list may be of several classes that inherit its link. */
    ga_type_id declarer = search->holders->all.items[path->holder].owner;
    return declarer != GA_NONE &&
           search->type_mark[search->context->traits.types[declarer].namesake] == search->mark;
}

static bool blame_paths(struct search *search, struct ga_blame *blame) {
    size_t budget = REFS_FOR_ALL_PATHS / (search->samples.count + 1);
    budget = budget < MIN_REFS ? MIN_REFS : budget > MAX_REFS ? MAX_REFS : budget;
    const struct sample *samples = search->samples.items;
    for (size_t i = 0; i < search->samples.count;) {
        ga_holder_path_id path = samples[i].path;
        search->mark++;
        search->queue.count = 0;
        for (; i < search->samples.count && samples[i].path == path; i++) {
            if (!visit(search, samples[i].target))
                return false;
        }
        if (!spread(search, budget))
            return false;
        blame->holder_of[path] =
            ga_holder_paths_holder(blame->holder_paths, path, is_sibling, search);
    }
    return true;
}

bool ga_blame_compute(struct ga_holder_paths *holder_paths, const struct ga_survivors *survivors,
                      struct ga_blame *blame) {
    *blame = (struct ga_blame){.holder_paths = holder_paths};
    const struct ga_analysis_context *context = survivors->context;
    const struct ga_heap *heap = context->heap;
    struct search search = {
        .context = context,
        .holders = holder_paths->holders,
        .held = calloc(heap->types.count + 1, sizeof *search.held),
        .type_mark = calloc(heap->types.count + 1, sizeof *search.type_mark),
        .object_mark = calloc(heap->object_count + (size_t)1, sizeof *search.object_mark),
    };
    bool ok = search.held != NULL && search.type_mark != NULL && search.object_mark != NULL &&
              take_samples(&search, holder_paths, survivors);
    for (ga_object_id object = 0; ok && object < heap->object_count; object++) {
        if (survivors->kind[object] == GA_FINDING_HELD)
            search.held[context->traits.types[ga_heap_type(heap, object)].namesake] = true;
    }
    blame->path_count = holder_paths->all.count;
    blame->holder_of = ga_analysis_context_new_ids(blame->path_count);
    ok = ok && blame->holder_of != NULL && blame_paths(&search, blame);
    free(search.held);
    free(search.type_mark);
    free(search.object_mark);
    ga_array_free(&search.samples);
    ga_array_free(&search.queue);
    return ok;
}

void ga_blame_free(struct ga_blame *blame) {
    free(blame->holder_of);
    *blame = (struct ga_blame){0};
}

ga_holder_id ga_blame_holder(const struct ga_blame *blame, struct ga_edge edge) {
    ga_holder_path_id path = ga_holder_paths_of_edge(blame->holder_paths, edge);
    if (path < blame->path_count && blame->holder_of[path] != GA_NONE)
        return blame->holder_of[path];
    return ga_holder_paths_holder(blame->holder_paths, path, NULL, NULL);
}
