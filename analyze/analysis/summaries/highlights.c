#include "analysis/summaries/highlights.h"

#include "analysis/tally.h"

static bool is_head(const struct ga_shares *shares, ga_object_id object) {
    ga_object_id parent = shares->tree->parent[object];
    return parent == GA_NONE ||
           ga_ids_get(&shares->of_object, parent) != ga_ids_get(&shares->of_object, object);
}

/* Heads are compared by type, so that a thousand small entries outweigh one table of buckets. */
static bool find_heads(const struct ga_analysis_context *context, const struct ga_shares *shares,
                       struct ga_sizes *weight, struct ga_highlights *highlights) {
    const struct ga_heap *heap = context->heap;
    const struct ga_paths *tree = shares->tree;
    struct ga_tally heads = {0};
    for (uint32_t i = tree->live_count; i-- > 0;) {
        ga_object_id object = tree->order[i];
        uint32_t share = ga_ids_get(&shares->of_object, object);
        if (share == GA_NONE)
            continue;
        ga_sizes_add(weight, object, ga_heap_size(heap, object));
        if (is_head(shares, object))
            ga_tally_add(&heads, share, context->traits.types[ga_heap_type(heap, object)].namesake,
                         object, ga_sizes_get(weight, object));
        else
            ga_sizes_add(weight, tree->parent[object], ga_sizes_get(weight, object));
    }
    uint64_t *best = calloc(shares->all.count + 1, sizeof *best);
    bool ok = best != NULL && !heads.failed;
    for (size_t i = 0; ok && i < heads.rows.count; i++) {
        const struct ga_tally_row *row = &heads.rows.items[i];
        if (row->weight >= best[row->share]) {
            best[row->share] = row->weight;
            highlights[row->share].head = row->heaviest;
        }
    }
    free(best);
    ga_tally_free(&heads);
    return ok;
}

struct contest {
    bool open; /* the share needs a subject */
    const struct ga_tally_row *heaviest;
    const struct ga_tally_row *commonest_method;
};

static bool open_contests(const struct ga_holders *holders, const struct ga_shares *shares,
                          struct contest *contests) {
    bool any = false;
    for (size_t i = 0; i < shares->all.count; i++) {
        const struct ga_share *share = &shares->all.items[i];
        for (size_t j = 0; share->kind != GA_FINDING_STACK && j < share->holders.count; j++)
            contests[i].open |= holders->all.items[share->holders.items[j]].vague;
        any |= contests[i].open;
    }
    return any;
}

/* Counts the user's objects that have none of the user's above them in their share. */
static bool tally_subjects(const struct ga_analysis_context *context,
                           const struct ga_shares *shares, const struct contest *contests,
                           const struct ga_sizes *weight, struct ga_tally *subjects) {
    const struct ga_paths *tree = shares->tree;
    uint64_t *covered = ga_bits_new(context->heap->object_count);
    if (covered == NULL)
        return false;
    for (uint32_t i = 0; i < tree->live_count; i++) {
        ga_object_id object = tree->order[i];
        uint32_t share = ga_ids_get(&shares->of_object, object);
        if (share == GA_NONE || !contests[share].open)
            continue;
        if (!is_head(shares, object) && ga_bits_get(covered, tree->parent[object])) {
            ga_bits_set(covered, object);
            continue;
        }
        bool is_method;
        const char *name = ga_traits_user_name(context->heap, &context->traits, object, &is_method);
        if (name != NULL) {
            ga_bits_set(covered, object);
            ga_tally_add(subjects, share, ga_tally_name_key(subjects, name), object,
                         ga_sizes_get(weight, object));
        }
    }
    free(covered);
    return !subjects->failed;
}

static void choose_subjects(const struct ga_analysis_context *context,
                            const struct ga_tally *subjects, struct contest *contests, size_t count,
                            struct ga_highlights *highlights) {
    bool is_method;
    for (size_t i = 0; i < subjects->rows.count; i++) {
        const struct ga_tally_row *row = &subjects->rows.items[i];
        struct contest *contest = &contests[row->share];
        if (contest->heaviest == NULL || row->weight > contest->heaviest->weight)
            contest->heaviest = row;
        ga_traits_user_name(context->heap, &context->traits, row->heaviest, &is_method);
        if (is_method &&
            (contest->commonest_method == NULL || row->count > contest->commonest_method->count))
            contest->commonest_method = row;
    }
    for (size_t i = 0; i < count; i++) {
        const struct ga_tally_row *winner = contests[i].heaviest;
        if (winner == NULL)
            continue;
        const struct ga_tally_row *method = contests[i].commonest_method;
        ga_traits_user_name(context->heap, &context->traits, winner->heaviest, &is_method);
        if (!is_method && method != NULL &&
            ga_highlights_prefers_method(method->count, winner->count))
            winner = method;
        highlights[i].subject =
            ga_traits_user_name(context->heap, &context->traits, winner->heaviest, &is_method);
    }
}

bool ga_highlights_find(const struct ga_holders *holders, const struct ga_shares *shares,
                        struct ga_sizes *weight, struct ga_highlights *highlights) {
    const struct ga_analysis_context *context = holders->context;
    struct contest *contests = calloc(shares->all.count + 1, sizeof *contests);
    struct ga_tally subjects = {0};
    bool ok = contests != NULL && find_heads(context, shares, weight, highlights);
    if (ok && open_contests(holders, shares, contests)) {
        ok = tally_subjects(context, shares, contests, weight, &subjects);
        if (ok)
            choose_subjects(context, &subjects, contests, shares->all.count, highlights);
    }
    ga_tally_free(&subjects);
    free(contests);
    return ok;
}
