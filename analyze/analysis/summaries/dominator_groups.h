/* The dominator tree made small enough to browse: the objects of one type that one group
 * dominates are one group. */
#ifndef GA_ANALYSIS_SUMMARIES_DOMINATOR_GROUPS_H
#define GA_ANALYSIS_SUMMARIES_DOMINATOR_GROUPS_H

#include "graph/heap.h"

struct ga_analysis;

struct ga_dominator_group {
    uint32_t parent; /* an earlier group; GA_NONE when only the roots dominate its objects */
    ga_type_id type;
    ga_object_id largest; /* the one that retains most */
    const char *holder;   /* by way of which most of `retained` is held; may be NULL */
    uint64_t holder_bytes;
    uint64_t objects; /* with those further down a list or a tree of this type */
    uint64_t bytes;
    uint64_t retained; /* `bytes`, and all below it, whether or not in a group that is listed */
};

typedef GA_ARRAY(struct ga_dominator_group) ga_dominator_groups;

/* Lists at most `most` groups, those that retain most first. False when memory runs out. */
bool ga_dominator_groups_compute(const struct ga_heap *heap, const struct ga_analysis *analysis,
                                 size_t most, ga_dominator_groups *groups);

#endif
