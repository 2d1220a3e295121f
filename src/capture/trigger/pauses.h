/* What a process's pauses were spent on, and whether they are a trouble of their own.
 * docs/pauses.md gives the rules. A zeroed one has seen nothing. */
#ifndef GA_CAPTURE_TRIGGER_PAUSES_H
#define GA_CAPTURE_TRIGGER_PAUSES_H

#include "spool/writer.h"

struct ga_pause_split {
    uint64_t us[GA_PAUSE_CAUSE_COUNT];
};

struct ga_pauses {
    struct ga_pause_split total;
    uint64_t count;
    uint64_t usual_us; /* a moving average */

    struct ga_pause_split longest; /* of those that were far above the usual */
    uint64_t longest_number;
    uint64_t longest_usual_us;

    struct ga_pause_split recent; /* since this moment */
    uint64_t recent_since_us;
    uint64_t recent_count;

    /* The first trouble that has a known cause: so much paused, and for this mainly. */
    uint64_t trouble_paused_us;
    uint64_t trouble_within_us; /* 0 for a single pause */
    enum ga_pause_cause trouble_cause;
};

void ga_pauses_add(struct ga_pauses *pauses, const struct ga_collection *collection,
                   const struct ga_pause_split *split);

void ga_pauses_explain(const struct ga_pauses *pauses, char *text, size_t size);

/* Writes the accounts, as of this time. */
void ga_pauses_write(const struct ga_pauses *pauses, uint64_t time_us,
                     struct ga_spool_writer *spool);

#endif
