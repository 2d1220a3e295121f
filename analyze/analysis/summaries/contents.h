/* What each share is made of. */
#ifndef GA_ANALYSIS_SUMMARIES_CONTENTS_H
#define GA_ANALYSIS_SUMMARIES_CONTENTS_H

#include "analysis/holders/shares.h"

/* Fills the types and the methods of the findings, which are one for each share. */
bool ga_contents_list(const struct ga_analysis_context *context, const struct ga_shares *shares,
                      struct ga_finding *findings);

#endif
