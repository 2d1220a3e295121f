/* What stands out in each share: where its chain leads, and what it is named after. */
#ifndef GA_ANALYSIS_SUMMARIES_HIGHLIGHTS_H
#define GA_ANALYSIS_SUMMARIES_HIGHLIGHTS_H

#include "analysis/holders/shares.h"

struct ga_highlights {
    ga_object_id head; /* the heaviest of the heaviest kind of object at the share's top */
    /* The user's method or type that stands first below the holder, for step 5 of the rule. NULL
     * with none, and where no holder is vague. */
    const char *subject;
};

/* A callback that comes with each of the heavy objects is nearer to the line to change. */
static inline bool ga_highlights_prefers_method(uint64_t callbacks, uint64_t heavy_objects) {
    return callbacks * 2 > heavy_objects;
}

/* Fills `weight`, by object, and `highlights`, by share. Both come zeroed. */
bool ga_highlights_find(const struct ga_holders *holders, const struct ga_shares *shares,
                        struct ga_sizes *weight, struct ga_highlights *highlights);

#endif
