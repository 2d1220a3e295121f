#include "analysis/summaries/dominator_groups.h"

#include "analysis/analysis.h"
#include "graph/column.h"
#include "rules/origin.h"

/* Past this many groups, an object counts only towards what its dominator's group retains. */
#define MOST_WHILE_COUNTING 200000
/* How far up a type that repeats is looked for: a node, its list, the list's array, a node. */
#define MAX_PERIOD 3

struct move {
    uint32_t from;
    uint32_t to;        /* plus one; 0 for none yet */
    const char *holder; /* of the last object that made this move */
    uint32_t share;     /* that holder's, plus one */
};

struct grouping {
    const struct ga_heap *heap;
    ga_dominator_groups all;
    struct ga_map group_by_step;
    struct move *recent; /* by type */
    const struct ga_groups *chains;
    struct ga_map shares;           /* numbers the pairs of a group and a holder */
    GA_ARRAY(uint64_t) share_bytes; /* by that number */
    bool failed;
};

static uint32_t find_repeated(const struct grouping *work, uint32_t from, ga_type_id type) {
    const struct ga_type *details = &work->heap->types.items[type];
    bool telling = !(details->flags & GA_TYPE_ARRAY) &&
                   ga_origin_of_name(&work->heap->origins, details->name) != GA_ORIGIN_SYSTEM;
    for (int distance = 0; from != GA_NONE && distance < (telling ? MAX_PERIOD : 1); distance++) {
        if (work->all.items[from].type == type)
            return from;
        from = work->all.items[from].parent;
    }
    return GA_NONE;
}

/* GA_NONE when there is no room for another. */
static uint32_t find_group(struct grouping *work, uint32_t from, ga_object_id object) {
    ga_type_id type = ga_heap_type(work->heap, object);
    struct move *recent = &work->recent[type];
    if (recent->to != 0 && recent->from == from)
        return recent->to - 1;
    uint32_t group = ga_map_get(&work->group_by_step, ga_map_pair(from, type));
    if (group == GA_NONE)
        group = find_repeated(work, from, type);
    if (group == GA_NONE && work->all.count < MOST_WHILE_COUNTING) {
        struct ga_dominator_group fresh = {.parent = from, .type = type, .largest = object};
        group = (uint32_t)work->all.count;
        work->failed |= !ga_array_push(&work->all, fresh) ||
                        !ga_map_put(&work->group_by_step, ga_map_pair(from, type), group);
    }
    *recent = (struct move){.from = from, .to = group + 1};
    return work->failed ? GA_NONE : group;
}

static void credit_holder(struct grouping *work, uint32_t index, ga_object_id object,
                          uint64_t retained) {
    uint32_t chain = ga_ids_get(&work->chains->of_object, object);
    const char *holder = chain == GA_NONE ? NULL : work->chains->tree.items[chain].holder;
    struct move *move = &work->recent[ga_heap_type(work->heap, object)];
    if (move->share == 0 || move->holder != holder) {
        move->share = ga_map_number(&work->shares, ga_map_hash((uintptr_t)holder) + index) + 1;
        move->holder = holder;
    }
    uint32_t share = move->share - 1;
    work->failed |= share == GA_NONE ||
                    (share == work->share_bytes.count && !ga_array_push(&work->share_bytes, 0));
    if (work->failed)
        return;
    struct ga_dominator_group *group = &work->all.items[index];
    uint64_t bytes = work->share_bytes.items[share] += retained;
    if (bytes > group->holder_bytes) {
        group->holder = holder;
        group->holder_bytes = bytes;
    }
}

static void count_objects(struct grouping *work, const struct ga_paths *paths,
                          const struct ga_dominators *dominators, struct ga_ids *group_of) {
    for (uint32_t i = 0; !work->failed && i < paths->live_count; i++) {
        if (i + GA_LOOKAHEAD < paths->live_count) {
            ga_object_id ahead = paths->order[i + GA_LOOKAHEAD];
            __builtin_prefetch(&dominators->dominator[ahead]);
            ga_sizes_prefetch(&dominators->retained, ahead);
            ga_ids_prefetch(&work->heap->type, ahead);
            ga_sizes_prefetch(&work->heap->size, ahead);
            ga_ids_prefetch(&work->chains->of_object, ahead);
        }
        ga_object_id object = paths->order[i];
        ga_object_id dominator = dominators->dominator[object];
        uint32_t from = dominator == GA_NONE ? GA_NONE : ga_ids_get(group_of, dominator);
        bool is_counted_already = dominator != GA_NONE && from == GA_NONE;
        uint32_t index = is_counted_already ? GA_NONE : find_group(work, from, object);
        ga_ids_set(group_of, object, index);
        if (index != GA_NONE) {
            struct ga_dominator_group *group = &work->all.items[index];
            group->objects++;
            group->bytes += ga_heap_size(work->heap, object);
            if (ga_sizes_get(&dominators->retained, object) >
                ga_sizes_get(&dominators->retained, group->largest))
                group->largest = object;
            /* What is further down a list is in what its head retains. */
            if (from == group->parent)
                credit_holder(work, index, object, ga_sizes_get(&dominators->retained, object));
        } else if (from != GA_NONE) {
            work->all.items[from].retained += ga_sizes_get(&dominators->retained, object);
        }
    }
}

/* A parent retains no less than its child, and is the earlier of the two, so it stays ahead. */
static int compare_retained(const void *left, const void *right, void *context) {
    const struct ga_dominator_group *all = context;
    uint32_t a = *(const uint32_t *)left;
    uint32_t b = *(const uint32_t *)right;
    int order = GA_ORDER(all[b].retained, all[a].retained);
    return order != 0 ? order : GA_ORDER(a, b);
}

static bool keep_heaviest(ga_dominator_groups *all, size_t most, ga_dominator_groups *groups) {
    uint32_t *ranking = calloc(all->count + 1, sizeof *ranking);
    uint32_t *rank_of = calloc(all->count + 1, sizeof *rank_of);
    bool ok = ranking != NULL && rank_of != NULL;
    for (uint32_t i = (uint32_t)all->count; ok && i-- > 0;) {
        struct ga_dominator_group *group = &all->items[i];
        group->retained += group->bytes;
        if (group->parent != GA_NONE)
            all->items[group->parent].retained += group->retained;
        ranking[i] = i;
    }
    if (ok)
        qsort_r(ranking, all->count, sizeof *ranking, compare_retained, all->items);
    for (uint32_t rank = 0; ok && rank < all->count && rank < most; rank++) {
        struct ga_dominator_group group = all->items[ranking[rank]];
        rank_of[ranking[rank]] = rank;
        group.parent = group.parent == GA_NONE ? GA_NONE : rank_of[group.parent];
        ok = ga_array_push(groups, group);
    }
    free(ranking);
    free(rank_of);
    return ok;
}

bool ga_dominator_groups_compute(const struct ga_heap *heap, const struct ga_analysis *analysis,
                                 size_t most, ga_dominator_groups *groups) {
    struct grouping work = {.heap = heap,
                            .chains = &analysis->groups,
                            .recent = ga_column_new(heap->types.count, sizeof *work.recent)};
    struct ga_ids group_of;
    bool ok = ga_ids_new(&group_of, heap->object_count, 0) && work.recent != NULL &&
              ga_array_reserve(&work.all, 1);
    if (ok)
        count_objects(&work, &analysis->paths, &analysis->dominators, &group_of);
    ok = ok && !work.failed && keep_heaviest(&work.all, most, groups);
    ga_ids_free(&group_of);
    free(work.recent);
    ga_map_free(&work.group_by_step);
    ga_map_free(&work.shares);
    ga_array_free(&work.share_bytes);
    ga_array_free(&work.all);
    return ok;
}
