#include "query/series/diff.h"

#include "analysis/chains/fold.h"
#include "query/objects/chain_tree.h"

#include <string.h>

static bool has_live_samples(const struct ga_report *report) {
    return ga_profile_has(&report->sampling.profile, GA_SAMPLE_LIVE);
}

bool ga_diff_read(const struct ga_source sources[GA_SIDE_COUNT], bool full, struct ga_diff *diff,
                  struct ga_error *error) {
    struct ga_dump dumps[GA_SIDE_COUNT] = {{0}};
    ga_chain_tree trees[GA_SIDE_COUNT] = {{0}};
    bool ok = true;
    for (int side = 0; ok && side < GA_SIDE_COUNT; side++)
        ok = ga_report_read(sources[side], &diff->reports[side], error) &&
             ga_dump_open(sources[side], &dumps[side], error) &&
             ga_chain_tree_read(&dumps[side], &diff->names, &trees[side], error);
    ok = ok && (ga_comparison_compute(trees, &diff->comparison) || ga_fail_memory(error));
    if (ok && has_live_samples(&diff->reports[GA_OLD]) && has_live_samples(&diff->reports[GA_NEW]))
        ok = ga_allocators_read(&dumps[GA_OLD], &dumps[GA_NEW], &diff->names, &diff->allocators,
                                error);
    for (size_t i = 0; !full && i < diff->comparison.holders.count; i++)
        ga_fold_chain(&diff->comparison.holders.items[i].chain);
    for (int side = 0; side < GA_SIDE_COUNT; side++) {
        ga_array_free(&trees[side]);
        ga_dump_close(&dumps[side]);
    }
    return ok;
}

void ga_diff_free(struct ga_diff *diff) {
    for (int side = 0; side < GA_SIDE_COUNT; side++)
        ga_report_free(&diff->reports[side]);
    ga_comparison_free(&diff->comparison);
    ga_array_free(&diff->allocators);
    ga_names_free(&diff->names);
}

bool ga_diff_is_reversed(const struct ga_diff *diff) {
    const struct ga_capture_row *first = &diff->reports[GA_OLD].capture;
    const struct ga_capture_row *second = &diff->reports[GA_NEW].capture;
    return first->pid == second->pid && first->time != NULL && second->time != NULL &&
           strcmp(first->time, second->time) > 0;
}
