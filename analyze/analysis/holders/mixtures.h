/* Fields and containers that lead to collections of several types, as a script host's variables or
 * a table of services do. One name for all of those would not say which of them grows. */
#ifndef GA_ANALYSIS_HOLDERS_MIXTURES_H
#define GA_ANALYSIS_HOLDERS_MIXTURES_H

#include "analysis/analysis_context.h"

struct ga_mixtures {
    const struct ga_analysis_context *context;
    struct ga_sighting *of_field;
    struct ga_map of_array; /* the answers for long arrays */
};

/* One pass over the references. False when memory runs out. */
bool ga_mixtures_find(const struct ga_analysis_context *context, struct ga_mixtures *mixtures);
void ga_mixtures_free(struct ga_mixtures *mixtures);

/* Whether a reference leads to one collection of such a mixture. */
bool ga_mixtures_has(struct ga_mixtures *mixtures, struct ga_edge edge);

#endif
