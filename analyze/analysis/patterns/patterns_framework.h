/* What the framework keeps on the user's behalf. These patterns are built from timers, callbacks
 * and collections that the user's code never touched, so they come before the general ones. */
#ifndef GA_ANALYSIS_PATTERNS_PATTERNS_FRAMEWORK_H
#define GA_ANALYSIS_PATTERNS_PATTERNS_FRAMEWORK_H

#include "analysis/patterns/evidence.h"

/* Sets the finding's pattern and advice, if one fits. */
bool ga_patterns_match_framework(const struct ga_evidence *seen, struct ga_finding *finding);

#endif
