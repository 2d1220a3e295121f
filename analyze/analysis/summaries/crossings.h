/* References from an older generation to a younger, and their sums by field. */
#ifndef GA_ANALYSIS_SUMMARIES_CROSSINGS_H
#define GA_ANALYSIS_SUMMARIES_CROSSINGS_H

#include "graph/heap.h"

struct ga_crossing {
    ga_type_id source_type;
    ga_field_id field;
    ga_type_id target_type;
    uint8_t source_gen;
    uint8_t target_gen;
    ga_object_id last_target;
    uint64_t refs;
    uint64_t objects; /* distinct targets */
    uint64_t bytes;
};

struct ga_crossings {
    GA_ARRAY(struct ga_crossing) rows;
    struct ga_map origins; /* a number for each pair of source type and field */
    struct ga_map row_of;
};

/* By the generations before the collection; false where one is unknown. */
static inline bool ga_crosses(const struct ga_heap *heap, ga_object_id source,
                              ga_object_id target) {
    unsigned target_gen = heap->age[target].gen_before;
    return target_gen < GA_GEN_OLDEST && heap->age[source].gen_before > target_gen &&
           heap->age[source].gen_before != GA_GEN_UNKNOWN;
}

/* False when memory runs out. */
bool ga_crossings_compute(const struct ga_heap *heap, struct ga_crossings *crossings);

void ga_crossings_free(struct ga_crossings *crossings);

#endif
