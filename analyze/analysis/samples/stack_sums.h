/* Samples, added up by stack or by method. */
#ifndef GA_ANALYSIS_SAMPLES_STACK_SUMS_H
#define GA_ANALYSIS_SAMPLES_STACK_SUMS_H

#include "graph/profile.h"

/* What keeps samples apart besides their method. A text that is no key is NULL in the sums. */
enum ga_sum_key {
    GA_BY_STACK = 1,
    GA_BY_THREAD = 2,
    GA_BY_LABEL = 4,
    GA_BY_DETAIL = 8, /* and by note */
    GA_BY_AGE = 16,
    GA_BY_ORIGIN = GA_BY_STACK | GA_BY_THREAD | GA_BY_LABEL | GA_BY_DETAIL
};

struct ga_stack_sum {
    struct ga_profile_sample sum; /* with the heaviest stack, and the greatest age */
    const char *method;           /* see ga_profile_method */
    uint64_t least_age;
};

typedef GA_ARRAY(struct ga_stack_sum) ga_stack_sums;

/* Fills an empty list, largest first, from samples of one kind. False when memory runs out. */
bool ga_stack_sums_make(const struct ga_profile *profile, const ga_sample_list *samples,
                        unsigned keys, ga_stack_sums *sums);

#endif
