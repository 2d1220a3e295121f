/* What each holder had in each census of a process. */
#ifndef GA_ANALYSIS_TRENDS_HOLDER_SERIES_H
#define GA_ANALYSIS_TRENDS_HOLDER_SERIES_H

#include "analysis/summaries/census.h"

struct ga_holding {
    uint64_t objects;
    uint64_t bytes;
    uint64_t spare_bytes;
    uint64_t promoted_bytes;
};

/* The part of a holder that lies below one path of other holders. */
struct ga_holder_place {
    uint64_t place; /* as in a node */
    struct ga_holding *holdings;
    bool is_left_out;
};

struct ga_holder_series {
    const char *holder;          /* as in a node */
    bool is_garbage;             /* a dead holder, which has nothing but promoted bytes */
    struct ga_holding *holdings; /* by census */
    GA_ARRAY(struct ga_holder_place) places; /* those of the last census, if it has several */
    struct ga_holding *narrowed;             /* without the places that are left out, or NULL */
};

typedef GA_ARRAY(struct ga_holder_series) ga_holder_series_list;

/* Sets the starts in every census, and lists the holders. False when memory runs out. */
bool ga_holder_series_make(struct ga_census_list *list, ga_holder_series_list *series);

/* If `wanted`, and some of its places are left out, fills `narrowed`. False when memory runs out.
 */
bool ga_holder_series_narrow(struct ga_holder_series *series, bool wanted, size_t censuses);

void ga_holder_series_free(ga_holder_series_list *series);

/* A holder in words, as one census has it. */
struct ga_holder_description {
    const struct ga_chain_node *start;
    const char *telling_type;
    ga_chain chain; /* not folded */
};

/* The holder must have something in the census `at`. The chain leads to what it gained most of
 * since an earlier census, or with `since` the same, to what weighs most. False when memory runs
 * out. */
bool ga_holder_series_describe(const struct ga_census_list *list,
                               const struct ga_holder_series *series, size_t since, size_t at,
                               struct ga_holder_description *description);

#endif
