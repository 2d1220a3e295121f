/* Everything that is computed from a heap, once, before its dump is written. */
#ifndef GA_ANALYSIS_ANALYSIS_H
#define GA_ANALYSIS_ANALYSIS_H

#include "analysis/chains/groups.h"
#include "analysis/finding.h"
#include "graph/dominators.h"

struct ga_analysis {
    struct ga_paths paths;
    struct ga_dominators dominators;
    struct ga_conclusions conclusions; /* may point into the heap's names */
    uint32_t *finding_of; /* by object: an index into conclusions.findings, or GA_NONE */
    struct ga_groups groups;
};

/* Runs every analysis. It changes the heap only by adding warnings, and accounts whose names are
 * the analysis's. */
bool ga_analysis_run(struct ga_heap *heap, struct ga_analysis *analysis, struct ga_error *error);

void ga_analysis_free(struct ga_analysis *analysis);

#endif
