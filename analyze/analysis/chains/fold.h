/* Hides the insides of collections and delegates in a chain. */
#ifndef GA_ANALYSIS_CHAINS_FOLD_H
#define GA_ANALYSIS_CHAINS_FOLD_H

#include "analysis/finding.h"

/* Removes the internal steps but the last of the chain. The step before them takes its folded
 * field, and their marks. */
void ga_fold_chain(ga_chain *chain);

/* Folds the chain of every finding and retainer. */
void ga_fold_conclusions(struct ga_conclusions *conclusions);

#endif
