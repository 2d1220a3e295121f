/* Gives the holders in a tree of groups the names and the advice that a finding would have. */
#ifndef GA_ANALYSIS_HOLDERS_HEADLINES_H
#define GA_ANALYSIS_HOLDERS_HEADLINES_H

#include "analysis/chains/groups.h"

/* Sets the headline, the pattern and the advice where a holder begins, in the heaviest 10,000
 * groups. The groups have their sizes. False when memory runs out. */
bool ga_headlines_add(struct ga_holder_paths *holder_paths, struct ga_groups *groups);

#endif
