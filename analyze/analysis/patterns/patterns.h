/* The known shapes of leak, and what to do about each. */
#ifndef GA_ANALYSIS_PATTERNS_PATTERNS_H
#define GA_ANALYSIS_PATTERNS_PATTERNS_H

#include "analysis/chains/chains.h"

/* Sets the finding's pattern and advice from its kind, its edges and the shape of its chain. Both
 * stay NULL for an unknown shape. */
void ga_patterns_match(const struct ga_analysis_context *context, const struct ga_shape *shape,
                       struct ga_finding *finding);

#endif
