#include "capture/trigger/pauses.h"

#include "base/numbers.h"
#include "base/units.h"

#include <stdio.h>

#define USUAL_OVER 16
#define UNUSUAL_FACTOR 10
#define LEAST_UNUSUAL_US 100000
#define LEAST_WINDOW_US 1000000
#define LEAST_IN_WINDOW 8

static uint64_t sum_of(const struct ga_pause_split *split) {
    uint64_t sum = 0;
    for (int cause = 0; cause < GA_PAUSE_CAUSE_COUNT; cause++)
        sum += split->us[cause];
    return sum;
}

/* Promotion has triggers of its own, so a later trouble of another kind takes its place. */
static void note_trouble(struct ga_pauses *pauses, const struct ga_pause_split *split,
                         uint64_t within_us) {
    enum ga_pause_cause largest = GA_PAUSE_PROMOTION;
    for (int cause = 0; cause < GA_PAUSE_CAUSE_COUNT; cause++)
        largest = split->us[cause] > split->us[largest] ? (enum ga_pause_cause)cause : largest;
    if (largest == GA_PAUSE_UNEXPLAINED || pauses->trouble_cause != GA_PAUSE_PROMOTION)
        return;
    pauses->trouble_paused_us = sum_of(split);
    pauses->trouble_within_us = within_us;
    pauses->trouble_cause = largest;
}

void ga_pauses_add(struct ga_pauses *pauses, const struct ga_collection *collection,
                   const struct ga_pause_split *split) {
    uint64_t pause_us = sum_of(split);
    for (int cause = 0; cause < GA_PAUSE_CAUSE_COUNT; cause++) {
        pauses->total.us[cause] += split->us[cause];
        pauses->recent.us[cause] += split->us[cause];
    }
    if (pauses->count >= USUAL_OVER && pause_us >= LEAST_UNUSUAL_US &&
        pause_us / UNUSUAL_FACTOR >= pauses->usual_us && pause_us > sum_of(&pauses->longest)) {
        pauses->longest = *split;
        pauses->longest_number = collection->number;
        pauses->longest_usual_us = pauses->usual_us;
        note_trouble(pauses, split, 0);
    }
    uint64_t weight = ga_least(++pauses->count, USUAL_OVER);
    pauses->usual_us = (pauses->usual_us * (weight - 1) + pause_us) / weight;

    uint64_t window_us = ga_excess(collection->time_us + pause_us, pauses->recent_since_us);
    if (++pauses->recent_count < LEAST_IN_WINDOW || window_us < LEAST_WINDOW_US)
        return;
    /* The first window is start-up. */
    if (pauses->recent_since_us > 0 && sum_of(&pauses->recent) > window_us / GA_PAUSED_FRACTION)
        note_trouble(pauses, &pauses->recent, window_us);
    pauses->recent = (struct ga_pause_split){0};
    pauses->recent_count = 0;
    pauses->recent_since_us += window_us;
}

void ga_pauses_explain(const struct ga_pauses *pauses, char *text, size_t size) {
    if (pauses->trouble_within_us > 0)
        snprintf(text, size, "Captured because collections had paused the process for %s of %s.",
                 ga_units_time(pauses->trouble_paused_us).text,
                 ga_units_time(pauses->trouble_within_us).text);
    else
        snprintf(text, size, "Captured after a pause of %s, which is far above the usual.",
                 ga_units_time(pauses->trouble_paused_us).text);
}

void ga_pauses_write(const struct ga_pauses *pauses, uint64_t time_us,
                     struct ga_spool_writer *spool) {
    for (unsigned cause = 0; cause < GA_PAUSE_CAUSE_COUNT; cause++) {
        if (pauses->total.us[cause] > 0)
            ga_spool_add_account(spool, GA_ACCOUNT_PAUSES, cause, 0, pauses->total.us[cause], NULL);
        if (pauses->longest.us[cause] > 0)
            ga_spool_add_account(spool, GA_ACCOUNT_LONGEST, cause, pauses->longest_number,
                                 pauses->longest.us[cause], NULL);
    }
    if (pauses->count > 0)
        ga_spool_add_account(spool, GA_ACCOUNT_TIME, GA_TIME_WATCHED, pauses->count, time_us, NULL);
    if (pauses->longest_number > 0)
        ga_spool_add_account(spool, GA_ACCOUNT_TIME, GA_TIME_USUAL_PAUSE, 0,
                             pauses->longest_usual_us, NULL);
}
