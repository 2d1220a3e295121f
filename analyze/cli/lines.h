/* Finds the source lines of the user's holders, before a dump or a census is written. */
#ifndef GA_CLI_LINES_H
#define GA_CLI_LINES_H

#include "analysis/analysis.h"
#include "analysis/summaries/census.h"

/* Fills the heap's `lines` and those of sampled allocations, and warns of the files that could not
 * be used. */
bool ga_lines_for_dump(struct ga_heap *heap, struct ga_analysis *analysis,
                       const char *symbols_or_null, struct ga_error *error);

/* The same for a list to which the heap's census has been added. What the list has is looked for
 * again only if the process has loaded more of the user's assemblies since. */
bool ga_lines_for_censuses(const struct ga_heap *heap, struct ga_census_list *list,
                           const char *symbols_or_null, struct ga_error *error);

#endif
