/* What came of a run, told from its journal. */
#ifndef GA_CLI_CAPTURING_OUTCOME_H
#define GA_CLI_CAPTURING_OUTCOME_H

#include "base/text.h"
#include "capture/settings.h"
#include "cli/capturing/child.h"

/* Prints it on stderr. `child` is the command that has ended, or NULL after an attach. */
void ga_outcome_tell(const struct ga_text *journal, const struct ga_settings *settings,
                     const struct ga_child *child);

#endif
