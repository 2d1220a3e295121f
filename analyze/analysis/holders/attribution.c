#include "analysis/holders/attribution.h"

#include "analysis/holders/holder_sets.h"

/* A joint share is a leak's fringe when the leak itself is this many times as large. */
#define FRINGE_RATIO 8

struct attribution {
    const struct ga_heap *heap;
    const struct ga_survivors *survivors;
    const struct ga_blame *blame;
    struct ga_shares *shares;
    struct ga_holder_sets sets;
    struct ga_ids *set; /* by object; later this memory is shares->of_object */
    bool *settled;      /* by object: its set has been passed on */
    GA_ARRAY(ga_object_id) unsettled;
    struct ga_map share_of_set; /* by kind and set */
};

static void seed_sets(struct attribution *work) {
    struct ga_entry_cursor cursor = {0};
    struct ga_entry entry;
    while (ga_survivors_next_entry(work->survivors, &cursor, &entry)) {
        ga_holder_set_id set = ga_ids_get(work->set, entry.target);
        if (entry.kind == GA_FINDING_STACK && set != GA_NONE)
            continue;
        ga_holder_id holder = ga_blame_holder(work->blame, entry.edge);
        ga_ids_set(
            work->set, entry.target,
            ga_holder_sets_union(&work->sets, set, ga_holder_sets_single(&work->sets, holder)));
    }
}

static bool pass_on(struct attribution *work, ga_object_id object) {
    const struct ga_heap *heap = work->heap;
    const uint8_t *kind = work->survivors->kind;
    ga_holder_set_id set = ga_ids_get(work->set, object);
    work->settled[object] = true;
    for (ga_ref_id ref = heap->first_ref[object]; ref < heap->first_ref[object + 1]; ref++) {
        ga_object_id target = heap->ref_target[ref];
        ga_holder_set_id before = ga_ids_get(work->set, target);
        if (before == set || kind[target] != kind[object] || !ga_heap_ref_counts(heap, ref))
            continue;
        /* Work in flight goes to the nearest method. Which others see it is of no interest. */
        if (kind[object] == GA_FINDING_STACK && before != GA_NONE)
            continue;
        ga_ids_set(work->set, target, ga_holder_sets_union(&work->sets, before, set));
        if (before != GA_NONE && ga_ids_get(work->set, target) != before && work->settled[target]) {
            work->settled[target] = false;
            if (!ga_array_push(&work->unsettled, target))
                return false;
        }
    }
    return true;
}

static bool spread_sets(struct attribution *work) {
    const struct ga_paths *tree = &work->survivors->tree;
    for (uint32_t i = 0; i < tree->live_count; i++) {
        ga_survivors_look_ahead(work->survivors, i, work->set->items,
                                sizeof(uint16_t) << work->set->is_wide);
        if (!pass_on(work, tree->order[i]))
            return false;
    }
    while (work->unsettled.count > 0) {
        if (!pass_on(work, work->unsettled.items[--work->unsettled.count]))
            return false;
    }
    return true;
}

static uint32_t find_share(const struct attribution *work, uint32_t kind, ga_holder_set_id set) {
    return ga_map_get(&work->share_of_set, ga_map_pair(kind, set));
}

static bool add_share(struct attribution *work, enum ga_finding_kind kind, ga_holder_set_id id) {
    uint32_t index = work->shares->all.count;
    struct ga_share empty = {
        .kind = kind, .crowded = id == GA_HOLDER_SET_MANY, .merged_into = GA_NONE};
    if (!ga_array_push(&work->shares->all, empty))
        return false;
    const struct ga_holder_set *set = &work->sets.all.items[id];
    for (uint32_t i = 0; i < set->count; i++) {
        if (!ga_array_push(&work->shares->all.items[index].holders, set->holders[i]))
            return false;
    }
    return ga_map_put(&work->share_of_set, ga_map_pair(kind, id), index);
}

static bool replace_sets_by_shares(struct attribution *work) {
    for (ga_object_id object = 0; object < work->heap->object_count; object++) {
        ga_holder_set_id set = ga_ids_get(work->set, object);
        if (set == GA_NONE)
            continue;
        enum ga_finding_kind kind = work->survivors->kind[object];
        uint32_t index = find_share(work, kind, set);
        if (index == GA_NONE) {
            index = work->shares->all.count;
            if (!add_share(work, kind, set))
                return false;
        }
        ga_ids_set(&work->shares->of_object, object, index);
        work->shares->all.items[index].objects++;
        work->shares->all.items[index].bytes += ga_heap_size(work->heap, object);
    }
    return true;
}

static uint32_t own_share(const struct attribution *work, uint32_t kind, ga_holder_id holder) {
    ga_holder_set_id set = ga_map_get(&work->sets.by_holder, holder);
    return find_share(work, kind, set);
}

/* Whether `other` sees a part of the leak of `main` only in passing: the framework at work on the
 * newest object, or the tail of a list beside its head. */
static bool is_bystander(const struct attribution *work, uint32_t kind, ga_holder_id other,
                         ga_holder_id main) {
    const struct ga_holder *holders = work->blame->holder_paths->holders->all.items;
    if (!holders[other].users)
        return true;
    return holders[other].owner != GA_NONE && holders[other].owner == holders[main].owner &&
           own_share(work, kind, other) == GA_NONE;
}

static uint32_t find_leak_of_fringe(const struct attribution *work, const struct ga_share *joint) {
    const struct ga_share *all = work->shares->all.items;
    uint32_t largest = GA_NONE;
    for (size_t i = 0; i < joint->holders.count; i++) {
        uint32_t own = own_share(work, joint->kind, joint->holders.items[i]);
        if (own != GA_NONE && (largest == GA_NONE || all[own].bytes > all[largest].bytes))
            largest = own;
    }
    if (largest == GA_NONE || all[largest].bytes / FRINGE_RATIO < joint->bytes)
        return GA_NONE;
    ga_holder_id main = all[largest].holders.items[0];
    for (size_t i = 0; i < joint->holders.count; i++) {
        ga_holder_id other = joint->holders.items[i];
        if (other != main && !is_bystander(work, joint->kind, other, main))
            return GA_NONE;
    }
    return largest;
}

static void merge_fringes(struct attribution *work) {
    for (size_t i = 0; i < work->shares->all.count; i++) {
        struct ga_share *share = &work->shares->all.items[i];
        if (share->holders.count > 1)
            share->merged_into = find_leak_of_fringe(work, share);
    }
}

/* A crowded share's set has lost its holders. They are found again on the edges into it. */
static bool add_to_crowd(struct ga_share *crowd, struct ga_map *known, ga_holder_id holder) {
    uint64_t key = ga_map_pair(crowd->kind, holder);
    return ga_map_get(known, key) != GA_NONE ||
           (ga_map_put(known, key, 0) && ga_array_push(&crowd->holders, holder));
}

static bool count_entries(struct attribution *work, struct ga_map *known) {
    struct ga_entry_cursor cursor = {0};
    struct ga_entry entry;
    while (ga_survivors_next_entry(work->survivors, &cursor, &entry)) {
        struct ga_share *share =
            &work->shares->all.items[ga_ids_get(&work->shares->of_object, entry.target)];
        share->edges++;
        if (share->crowded && !add_to_crowd(share, known, ga_blame_holder(work->blame, entry.edge)))
            return false;
    }
    return true;
}

static bool is_joint(const struct ga_share *share) {
    return share->crowded || share->holders.count > 1;
}

static bool has_joint_share(const struct ga_shares *shares) {
    for (size_t i = 0; i < shares->all.count; i++) {
        if (is_joint(&shares->all.items[i]))
            return true;
    }
    return false;
}

/* A joint share may be entered from other survivors alone. */
static bool count_refs_into_joint_shares(struct attribution *work, struct ga_map *known) {
    const struct ga_heap *heap = work->heap;
    const struct ga_ids *share_of = &work->shares->of_object;
    for (ga_object_id object = 0; object < heap->object_count; object++) {
        if (ga_ids_get(share_of, object) == GA_NONE)
            continue;
        const struct ga_share *from = &work->shares->all.items[ga_ids_get(share_of, object)];
        for (ga_ref_id ref = heap->first_ref[object]; ref < heap->first_ref[object + 1]; ref++) {
            uint32_t index = ga_ids_get(share_of, heap->ref_target[ref]);
            if (index == GA_NONE || index == ga_ids_get(share_of, object) ||
                !ga_heap_ref_counts(heap, ref))
                continue;
            struct ga_share *to = &work->shares->all.items[index];
            if (to->kind != from->kind || !is_joint(to))
                continue;
            to->edges++;
            for (size_t i = 0; to->crowded && i < from->holders.count; i++) {
                if (!add_to_crowd(to, known, from->holders.items[i]))
                    return false;
            }
        }
    }
    return true;
}

bool ga_attribution_run(const struct ga_survivors *survivors, const struct ga_blame *blame,
                        struct ga_shares *shares) {
    const struct ga_heap *heap = survivors->context->heap;
    *shares = (struct ga_shares){.tree = &survivors->tree};
    struct attribution work = {
        .heap = heap,
        .survivors = survivors,
        .blame = blame,
        .shares = shares,
        .set = &shares->of_object,
        .settled = ga_column_new(heap->object_count, sizeof *work.settled),
    };
    struct ga_map known = {0};
    bool ok = ga_ids_new(work.set, heap->object_count, 0) && work.settled != NULL &&
              ga_holder_sets_init(&work.sets);
    if (ok)
        seed_sets(&work);
    ok = ok && spread_sets(&work) && !work.sets.failed && replace_sets_by_shares(&work);
    if (ok)
        merge_fringes(&work);
    ok = ok && ga_shares_rank(shares, blame->holder_paths->holders, SIZE_MAX, 0) &&
         count_entries(&work, &known) &&
         (!has_joint_share(shares) || count_refs_into_joint_shares(&work, &known));
    ga_map_free(&known);
    ga_holder_sets_free(&work.sets);
    free(work.settled);
    ga_array_free(&work.unsettled);
    ga_map_free(&work.share_of_set);
    return ok;
}
