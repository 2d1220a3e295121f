#include "analysis/analysis.h"

#include "analysis/holders/attribution.h"
#include "analysis/holders/headlines.h"
#include "analysis/holders/retainers.h"
#include "analysis/memory/accounting.h"
#include "analysis/samples/origins.h"
#include "analysis/summaries/describe.h"
#include "analysis/summaries/scanned.h"

#include <inttypes.h>

#define MOST_HOLDERS_OF_AN_ITEM 200
#define MOST_DOMINATOR_GROUPS 5000

static bool explain_survivors(struct ga_holder_paths *holder_paths, struct ga_analysis *analysis) {
    struct ga_survivors survivors = {0};
    struct ga_blame blame = {0};
    struct ga_shares shares = {0};
    bool ok = ga_survivors_compute(holder_paths->holders->context, &survivors) &&
              ga_blame_compute(holder_paths, &survivors, &blame) &&
              ga_attribution_run(&survivors, &blame, &shares) &&
              ga_scanned_list(&survivors, &blame, &analysis->conclusions) &&
              ga_describe_shares(holder_paths, &shares, &analysis->conclusions.findings);
    analysis->finding_of = shares.of_object;
    shares.of_object = (struct ga_ids){0};
    ga_shares_free(&shares);
    ga_blame_free(&blame);
    ga_survivors_free(&survivors);
    return ok;
}

static bool list_retainers(struct ga_holder_paths *holder_paths, struct ga_analysis *analysis) {
    struct ga_shares shares = {0};
    bool ok = ga_retainers_find(holder_paths, &analysis->dominators, &shares) &&
              ga_describe_shares(holder_paths, &shares, &analysis->conclusions.retainers) &&
              ga_origins_find(holder_paths->holders->context->heap, &shares.of_object, NULL,
                              &analysis->conclusions.retainers);
    ga_shares_free(&shares);
    return ok;
}

static bool warn_of_shortened_paths(struct ga_heap *heap,
                                    const struct ga_holder_paths *holder_paths) {
    return holder_paths->shortened == 0 ||
           ga_heap_warn(heap,
                        "The heap has too many different paths to keep them all. For %" PRIu64
                        " references, a root may be named as the holder in place of a field.",
                        holder_paths->shortened);
}

/* What needs the most working memory comes first, while there are few results to keep. */
bool ga_analysis_run_on_graph(const struct ga_heap *heap, struct ga_analysis *analysis,
                              struct ga_error *error) {
    *analysis = (struct ga_analysis){0};
    bool ok = ga_dominators_compute(heap, &analysis->dominators, error) &&
              ga_type_sums_compute(heap, &analysis->dominators, &analysis->type_sums) &&
              ga_crossings_compute(heap, &analysis->crossings) &&
              ga_paths_compute(heap, &analysis->paths, error);
    return ok || ga_fail_memory(error);
}

bool ga_analysis_run(struct ga_heap *heap, struct ga_analysis *analysis, struct ga_error *error) {
    if (!ga_analysis_run_on_graph(heap, analysis, error))
        return false;
    struct ga_analysis_context context = {
        .heap = heap, .paths = &analysis->paths, .names = &analysis->conclusions.names};
    ga_accounting_prepare(&context);
    struct ga_holders holders = {0};
    struct ga_holder_paths holder_paths = {0};
    bool ok =
        ga_traits_compute(heap, &context.traits) &&
        ga_retention_paths_init(heap, context.paths, &context.retention_paths) &&
        ga_holders_init(&context, &holders) && ga_holder_paths_init(&holders, &holder_paths) &&
        ga_groups_compute(&holder_paths, &analysis->groups) &&
        ga_headlines_add(&holder_paths, &analysis->groups) &&
        ga_accounting_finish(&context, &analysis->groups, MOST_HOLDERS_OF_AN_ITEM) &&
        ga_dominator_groups_compute(heap, analysis, MOST_DOMINATOR_GROUPS,
                                    &analysis->dominator_groups) &&
        explain_survivors(&holder_paths, analysis) && list_retainers(&holder_paths, analysis) &&
        ga_origins_find(heap, &analysis->finding_of, &analysis->groups.of_object,
                        &analysis->conclusions.findings) &&
        warn_of_shortened_paths(heap, &holder_paths) && !holders.failed;
    ga_holder_paths_free(&holder_paths);
    ga_holders_free(&holders);
    ga_retention_paths_free(&context.retention_paths);
    ga_traits_free(&context.traits);
    return ok || ga_fail(error, "out of memory while analysing %u objects", heap->object_count);
}

void ga_analysis_free(struct ga_analysis *analysis) {
    ga_paths_free(&analysis->paths);
    ga_dominators_free(&analysis->dominators);
    ga_conclusions_free(&analysis->conclusions);
    ga_ids_free(&analysis->finding_of);
    ga_groups_free(&analysis->groups);
    ga_type_sums_free(&analysis->type_sums);
    ga_crossings_free(&analysis->crossings);
    ga_array_free(&analysis->dominator_groups);
    *analysis = (struct ga_analysis){0};
}
