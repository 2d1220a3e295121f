/* What the commands that show a verdict share. */
#ifndef GA_CLI_VERDICT_H
#define GA_CLI_VERDICT_H

#include "verdict/leaks.h"

/* Judges the processes that were added, and folds the chains unless `full`. False when memory runs
 * out. */
bool ga_verdict_reach(struct ga_leaks *leaks, const struct ga_acceptance *acceptance_or_null,
                      bool full);

/* Prints on stderr what could not be read, and is true if there was any. */
bool ga_verdict_tell_unreadable(const struct ga_leaks *leaks);

/* For a command that shows a verdict only where there is one. */
static inline const struct ga_leaks *ga_verdict_if_any(const struct ga_leaks *leaks) {
    return ga_leaks_has_censuses(leaks) ? leaks : NULL;
}

#endif
