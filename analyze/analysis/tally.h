/* Counts and weights, by share and by any 32-bit key. Running out of memory sets `failed`. */
#ifndef GA_ANALYSIS_TALLY_H
#define GA_ANALYSIS_TALLY_H

#include "graph/heap.h"

struct ga_tally_row {
    uint32_t share;
    uint32_t key;
    uint64_t count;
    uint64_t weight;
    ga_object_id heaviest; /* the first of the objects that had the largest weight */
    uint64_t heaviest_weight;
};

struct ga_tally {
    GA_ARRAY(struct ga_tally_row) rows;
    struct ga_map index;
    uint32_t recent[64]; /* rows, by the low bits of their keys; only a guess */
    struct ga_map name_keys;
    bool failed;
};

void ga_tally_add(struct ga_tally *tally, uint32_t share, uint32_t key, ga_object_id object,
                  uint64_t weight);

/* A key for an interned string. */
uint32_t ga_tally_name_key(struct ga_tally *tally, const char *name);

void ga_tally_free(struct ga_tally *tally);

#endif
