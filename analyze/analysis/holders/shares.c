#include "analysis/holders/shares.h"

#include "rules/expected_growth.h"

static int compare_shares(const void *left, const void *right) {
    const struct ga_share *a = left;
    const struct ga_share *b = right;
    int order = GA_ORDER(a->merged_into != GA_NONE, b->merged_into != GA_NONE);
    if (order == 0)
        order = GA_ORDER(a->kind == GA_FINDING_STACK, b->kind == GA_FINDING_STACK);
    if (order == 0)
        order = GA_ORDER(a->is_tracing, b->is_tracing);
    if (order == 0)
        order = GA_ORDER(b->bytes, a->bytes);
    return order != 0 ? order : GA_ORDER(a->index, b->index);
}

bool ga_shares_rank(struct ga_shares *shares, const struct ga_holders *holders, size_t limit,
                    uint64_t min_bytes) {
    struct ga_share *all = shares->all.items;
    size_t count = shares->all.count;
    if (count == 0)
        return true;
    uint32_t *rank = ga_analysis_context_new_ids(count);
    if (rank == NULL)
        return false;
    for (size_t i = 0; i < count; i++) {
        all[i].index = i;
        all[i].is_tracing =
            all[i].holders.count == 1 &&
            ga_expected_growth_of(holders->all.items[all[i].holders.items[0]].name) ==
                GA_EXPECTED_TRACING;
        if (all[i].merged_into != GA_NONE) {
            all[all[i].merged_into].bytes += all[i].bytes;
            all[all[i].merged_into].objects += all[i].objects;
        }
    }
    ga_array_sort(&shares->all, compare_shares);
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        struct ga_share share = all[i];
        if (share.merged_into == GA_NONE && kept < limit && share.bytes >= min_bytes) {
            rank[share.index] = kept;
            all[kept++] = share;
            continue;
        }
        if (share.merged_into != GA_NONE)
            rank[share.index] = rank[share.merged_into];
        ga_array_free(&share.holders);
    }
    shares->all.count = kept;
    for (ga_object_id object = 0; object < holders->context->heap->object_count; object++) {
        if (ga_ids_get(&shares->of_object, object) != GA_NONE)
            ga_ids_set(&shares->of_object, object, rank[ga_ids_get(&shares->of_object, object)]);
    }
    free(rank);
    return true;
}

void ga_shares_free(struct ga_shares *shares) {
    for (size_t i = 0; i < shares->all.count; i++)
        ga_array_free(&shares->all.items[i].holders);
    ga_array_free(&shares->all);
    ga_ids_free(&shares->of_object);
    *shares = (struct ga_shares){0};
}
