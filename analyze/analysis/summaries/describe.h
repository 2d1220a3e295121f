/* Puts shares into words: headlines, fingerprints, contents, chains and advice. */
#ifndef GA_ANALYSIS_SUMMARIES_DESCRIBE_H
#define GA_ANALYSIS_SUMMARIES_DESCRIBE_H

#include "analysis/chains/async_locals.h"
#include "analysis/chains/chains.h"
#include "analysis/holders/holder_paths.h"
#include "analysis/holders/shares.h"

/* Fills an empty list with one finding for each share, in their order. False when memory runs
 * out. */
bool ga_describe_shares(struct ga_holder_paths *holder_paths, const struct ga_shares *shares,
                        ga_finding_list *findings);

/* The name of one holder with this shape and subject, or NULL when memory runs out. The finding
 * comes with its kind and its counts, and gets its pattern and its advice. */
const char *ga_describe_holder(struct ga_async_locals *locals, ga_holder_id holder,
                               const struct ga_shape *shape, const char *subject,
                               struct ga_finding *finding);

#endif
