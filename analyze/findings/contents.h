/* What each share is made of. */
#ifndef GA_FINDINGS_CONTENTS_H
#define GA_FINDINGS_CONTENTS_H

#include "findings/shares.h"

/* Fills the types and the methods of the findings, which are one for each share. */
bool ga_contents_list(const struct ga_study *study, const struct ga_shares *shares,
                      struct ga_finding *findings);

struct ga_highlights {
    ga_object_id head; /* the heaviest of the heaviest kind of object at the share's top */
    /* The user's method or type that stands first below the holder, for step 5 of the rule. NULL
     * with none, and where no holder is vague. */
    const char *subject;
};

/* Fills `weight`, by object, and `highlights`, by share. Both come zeroed. */
bool ga_contents_weigh(const struct ga_holders *holders, const struct ga_shares *shares,
                       uint64_t *weight, struct ga_highlights *highlights);

#endif
