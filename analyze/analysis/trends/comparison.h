/* What grew and shrank between two heaps, matched by names alone.  */
#ifndef GA_ANALYSIS_TRENDS_COMPARISON_H
#define GA_ANALYSIS_TRENDS_COMPARISON_H

#include "analysis/chains/chain_tree.h"
#include "analysis/finding.h"

enum ga_side {
    GA_OLD,
    GA_NEW,
    GA_SIDE_COUNT
};

/* Live objects on each side. */
struct ga_amounts {
    uint64_t objects[GA_SIDE_COUNT];
    uint64_t bytes[GA_SIDE_COUNT];
};

static inline int64_t ga_objects_delta(const struct ga_amounts *amounts) {
    return (int64_t)(amounts->objects[GA_NEW] - amounts->objects[GA_OLD]);
}

static inline int64_t ga_bytes_delta(const struct ga_amounts *amounts) {
    return (int64_t)(amounts->bytes[GA_NEW] - amounts->bytes[GA_OLD]);
}

struct ga_type_change {
    const char *type;
    struct ga_amounts amounts;
};

/* Only those that changed, largest growth first. */
typedef GA_ARRAY(struct ga_type_change) ga_type_changes;

struct ga_holder_change {
    const char *holder;
    struct ga_amounts amounts; /* of what it holds, less what starts to change further down */
    ga_type_changes types;
    enum ga_side side; /* on which it is larger; the rest is as on that side */
    ga_chain chain;    /* to what changed most, not folded */
    const char *telling_type;
    struct ga_examples examples; /* as of a finding */
    const char *pattern;         /* this and the advice may be NULL */
    const char *advice;
};

/* Both lists add up to `whole`'s change. */
struct ga_comparison {
    struct ga_amounts whole;
    ga_type_changes types;
    GA_ARRAY(struct ga_holder_change) holders; /* only those that changed, largest growth first */
};

/* The two trees must have one pool of names, which outlives the result. False when memory runs
 * out. */
bool ga_comparison_compute(ga_chain_tree trees[GA_SIDE_COUNT], struct ga_comparison *result);
void ga_comparison_free(struct ga_comparison *comparison);

static inline uint64_t ga_magnitude(int64_t delta) {
    return delta < 0 ? -(uint64_t)delta : (uint64_t)delta;
}

#endif
