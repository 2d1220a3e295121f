/* A chain in the making: objects and the fields between them. It folds what repeats and drops what
 * is too long as it grows, in either direction, so that a path of any length takes fixed space. */
#ifndef GA_ANALYSIS_CHAINS_CHAIN_BUILDER_H
#define GA_ANALYSIS_CHAINS_CHAIN_BUILDER_H

#include "analysis/finding.h"

#define GA_TRAIL_CAPACITY 128

struct ga_link {
    ga_object_id object; /* the topmost of those it stands for; GA_NONE for a gap */
    ga_type_id type;
    ga_field_id field;
    uint32_t flags; /* GA_STEP_CROSSES and GA_STEP_HOLDER; such a link is never folded or dropped */
    uint32_t repeat;
    uint32_t period; /* the length of the cycle that it is part of, or 0 */
};

struct ga_trail {
    struct ga_link links[GA_TRAIL_CAPACITY];
    size_t count;
    bool upward; /* links are being added from the bottom up */
};

/* At most two links of a trail have flags. */
void ga_trail_add(struct ga_trail *trail, ga_object_id object, ga_type_id type, ga_field_id field,
                  uint32_t flags);
void ga_trail_add_end(struct ga_trail *trail, ga_object_id object, ga_type_id type);
void ga_trail_add_gap(struct ga_trail *trail);

/* Turns a trail that was built upward, so that it can go on downward. */
void ga_trail_reverse(struct ga_trail *trail);

/* Cuts a long trail down to its ends and the surroundings of the links that have flags. */
void ga_trail_shorten(struct ga_trail *trail);

#endif
