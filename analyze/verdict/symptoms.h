/* Troubles that are no leak: memory that is not put to use, and long pauses. docs/memory.md and
 * docs/pauses.md describe them.
 *
 * An excess is a holder with 16 MB and a tenth of resident memory in waste or in gaps, or garbage
 * or free native memory that is over 32 MB and most of its heap. */
#ifndef GA_VERDICT_SYMPTOMS_H
#define GA_VERDICT_SYMPTOMS_H

#include "analysis/summaries/census.h"

#define GA_MOST_EXCESSES 4

struct ga_cause {
    enum ga_pause_cause cause;
    double share;
    struct ga_account holder; /* its name may be NULL */
};

struct ga_symptoms {
    /* Waste by holder, garbage, and malloc's free memory, where they are a large part. */
    struct ga_account excesses[GA_MOST_EXCESSES];
    size_t excess_count;

    uint64_t paused_us; /* these two are 0 unless pauses take too much of the time */
    uint64_t within_us;
    uint64_t
        longest_us; /* else this and the next two are of a pause that was far above the usual */
    uint64_t longest_collection;
    uint64_t usual_us;
    struct ga_cause causes[GA_PAUSE_CAUSE_COUNT]; /* of either; the largest first */
    size_t cause_count;
};

struct ga_symptoms ga_symptoms_of_moment(const ga_account_list *accounts);
struct ga_symptoms ga_symptoms_of_process(const struct ga_census_list *list);

/* Whether one account is worth advice, where somebody has asked about memory. */
bool ga_symptoms_deserves_advice(const ga_account_list *accounts, const struct ga_account *account);

/* Whether most of resident memory is something other than live objects, and much. */
bool ga_symptoms_is_mostly_elsewhere(const ga_account_list *accounts);

#endif
