/* Small sets of holders, each stored once and known by its number. A set that would grow too large
 * becomes GA_HOLDER_SET_MANY, so a set changes only a few times, and spreading sets is linear.
 *
 * Running out of memory sets `failed` and gives GA_HOLDER_SET_MANY. */
#ifndef GA_ANALYSIS_HOLDERS_HOLDER_SETS_H
#define GA_ANALYSIS_HOLDERS_HOLDER_SETS_H

#include "base/array.h"
#include "base/map.h"

#define GA_HOLDER_SET_MAX 8
#define GA_HOLDER_SET_MANY 0

typedef uint32_t ga_holder_set_id;

struct ga_holder_set {
    uint32_t count;                      /* 0 in GA_HOLDER_SET_MANY */
    uint32_t holders[GA_HOLDER_SET_MAX]; /* in order; the rest are 0 */
};

struct ga_holder_sets {
    GA_ARRAY(struct ga_holder_set) all;
    struct ga_map by_hash;
    struct ga_map by_holder;
    struct ga_map unions;
    bool failed;
};

bool ga_holder_sets_init(struct ga_holder_sets *sets);
void ga_holder_sets_free(struct ga_holder_sets *sets);

ga_holder_set_id ga_holder_sets_single(struct ga_holder_sets *sets, uint32_t holder);

/* `a` may be GA_NONE, the empty set. */
ga_holder_set_id ga_holder_sets_union(struct ga_holder_sets *sets, ga_holder_set_id a,
                                      ga_holder_set_id b);

#endif
