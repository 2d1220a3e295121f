/* Completes a heap's accounts: it gives the charges to holders, and tells live objects from
 * garbage. */
#ifndef GA_ANALYSIS_MEMORY_ACCOUNTING_H
#define GA_ANALYSIS_MEMORY_ACCOUNTING_H

#include "analysis/chains/groups.h"

/* Turns the count of each collection into its spare bytes. */
void ga_accounting_prepare(const struct ga_analysis_context *context);

/* The groups have their headlines. The new names are theirs. It keeps `most` holders of each item.
 * False when memory runs out. */
bool ga_accounting_finish(const struct ga_analysis_context *context, const struct ga_groups *groups,
                          size_t most);

#endif
