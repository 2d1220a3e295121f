/* Small sets of holders, each stored once and known by its number. A set that would grow too large
 * becomes GA_LABEL_MANY, so a label changes only a few times, and spreading labels is linear.
 *
 * Running out of memory sets `failed` and gives GA_LABEL_MANY. */
#ifndef GA_ANALYSIS_HOLDERS_HOLDER_SETS_H
#define GA_ANALYSIS_HOLDERS_HOLDER_SETS_H

#include "base/array.h"
#include "base/map.h"

#define GA_LABEL_MAX_HOLDERS 8
#define GA_LABEL_MANY 0

typedef uint32_t ga_label_id;

struct ga_label {
    uint32_t count;                         /* 0 in GA_LABEL_MANY */
    uint32_t holders[GA_LABEL_MAX_HOLDERS]; /* in order; the rest are 0 */
};

struct ga_labels {
    GA_ARRAY(struct ga_label) all;
    struct ga_map by_hash;
    struct ga_map by_holder;
    struct ga_map unions;
    bool failed;
};

bool ga_labels_init(struct ga_labels *labels);
void ga_labels_free(struct ga_labels *labels);

ga_label_id ga_labels_single(struct ga_labels *labels, uint32_t holder);

/* `a` may be GA_NONE, the empty set. */
ga_label_id ga_labels_union(struct ga_labels *labels, ga_label_id a, ga_label_id b);

#endif
