/* Keeps the summary of a process's collections, and says from it why nothing triggered. */
#ifndef GA_CAPTURE_HISTORY_SUMMARY_H
#define GA_CAPTURE_HISTORY_SUMMARY_H

#include "base/text.h"
#include "capture/settings.h"
#include "spool/history.h"

void ga_summary_add(struct ga_summary *summary, const struct ga_settings *settings,
                    const struct ga_collection *collection, bool eligible);

enum ga_wording {
    GA_WORDING_FLAGS,
    GA_WORDING_VARIABLES
};

/* Appends one line, with no newline: "nothing triggered in 1,264 collections; the largest ...",
 * with settings that would have fired. */
void ga_summary_describe(const struct ga_summary *summary, const struct ga_settings *settings,
                         enum ga_wording wording, struct ga_text *text);

/* The same for a process that did not exit in order, whose last collections are unknown. `ending`
 * completes "the process ...". */
void ga_summary_describe_unfinished(const struct ga_summary *summary,
                                    const struct ga_settings *settings, const char *ending,
                                    struct ga_text *text);

#endif
