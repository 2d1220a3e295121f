/* The objects that `inspect` and `memory` start from, so that neither has to search the heap. */
#ifndef GA_ANALYSIS_SUMMARIES_LARGEST_H
#define GA_ANALYSIS_SUMMARIES_LARGEST_H

#include "analysis/chains/groups.h"
#include "format/dump.h"
#include "graph/dominators.h"

/* Of one group, the one that retains most first. A place that is unused retains 0. */
struct ga_largest {
    ga_object_id objects[GA_DUMP_LARGEST_OF_A_GROUP];
    uint64_t retained[GA_DUMP_LARGEST_OF_A_GROUP];
};

/* One for each group, for the caller to free. NULL when memory runs out. */
struct ga_largest *ga_largest_find(const struct ga_heap *heap, const struct ga_groups *groups,
                                   const struct ga_dominators *dominators);

/* The live copies that one holder has of one string, without the first in the heap. */
struct ga_duplicate {
    const char *holder;
    ga_object_id first;
    uint64_t copies;
    uint64_t bytes;
};

typedef GA_ARRAY(struct ga_duplicate) ga_duplicate_list;

/* The most bytes first. False when memory runs out. */
bool ga_largest_find_duplicates(const struct ga_heap *heap, const struct ga_groups *groups,
                                ga_duplicate_list *list);

#endif
