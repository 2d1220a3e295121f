/* The samples of a profile that a user asks for. */
#ifndef GA_ANALYSIS_SAMPLES_SELECTION_H
#define GA_ANALYSIS_SAMPLES_SELECTION_H

#include "graph/profile.h"

/* Set the first five members, and make it. */
struct ga_selection {
    const struct ga_profile *profile;
    enum ga_sample_kind kind;
    const char *thread; /* these two are names or shell patterns; NULL for any */
    const char *label;
    bool recent; /* only those of the seconds before a capture's trigger */

    ga_sample_list samples;
    struct ga_profile_sample total;
    uint64_t filtered_out; /* records of this kind that the patterns turned away */
    uint64_t duration_us;
};

/* False when memory runs out. */
bool ga_selection_make(struct ga_selection *selection);
void ga_selection_free(struct ga_selection *selection);

#endif
