/* Everything that is computed from a heap, once, before its dump is written. */
#ifndef GA_ANALYSIS_ANALYSIS_H
#define GA_ANALYSIS_ANALYSIS_H

#include "analysis/chains/groups.h"
#include "analysis/finding.h"
#include "analysis/summaries/crossings.h"
#include "analysis/summaries/dominator_groups.h"
#include "analysis/summaries/type_sums.h"
#include "graph/dominators.h"
#include "graph/paths.h"

struct ga_analysis {
    struct ga_paths paths;
    struct ga_dominators dominators;
    struct ga_conclusions conclusions; /* may point into the heap's names */
    struct ga_ids finding_of; /* by object: an index into conclusions.findings, or GA_NONE */
    struct ga_groups groups;
    struct ga_type_sums type_sums;
    struct ga_crossings crossings;
    ga_dominator_groups dominator_groups;
};

/* Runs every analysis. It changes the heap only by adding warnings, and accounts whose names are
 * the analysis's. */
bool ga_analysis_run(struct ga_heap *heap, struct ga_analysis *analysis, struct ga_error *error);

/* The first part of that, which knows no holders: paths, dominators, type sums and crossings. */
bool ga_analysis_run_on_graph(const struct ga_heap *heap, struct ga_analysis *analysis,
                              struct ga_error *error);

void ga_analysis_free(struct ga_analysis *analysis);

#endif
