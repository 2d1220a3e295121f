/* Objects and bytes by type, generation and space: the rows of type_stats. */
#ifndef GA_ANALYSIS_SUMMARIES_TYPE_SUMS_H
#define GA_ANALYSIS_SUMMARIES_TYPE_SUMS_H

#include "graph/dominators.h"

struct ga_type_sum {
    ga_type_id type;
    uint8_t gen;
    uint8_t space;
    uint64_t objects;
    uint64_t bytes;
    uint64_t live_objects;
    uint64_t live_bytes;
    uint64_t retained; /* by those objects that no object of the same type dominates */
};

struct ga_type_sums {
    GA_ARRAY(struct ga_type_sum) rows;
};

/* False when memory runs out. */
bool ga_type_sums_compute(const struct ga_heap *heap, const struct ga_dominators *dominators,
                          struct ga_type_sums *sums);

void ga_type_sums_free(struct ga_type_sums *sums);

#endif
