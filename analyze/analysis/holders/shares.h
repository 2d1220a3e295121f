/* A division of objects among holders: what findings and retainers are before they have words. */
#ifndef GA_ANALYSIS_HOLDERS_SHARES_H
#define GA_ANALYSIS_HOLDERS_SHARES_H

#include "analysis/finding.h"
#include "analysis/holders/holders.h"

struct ga_share {
    enum ga_finding_kind kind;
    GA_ARRAY(ga_holder_id) holders;
    bool crowded; /* it collects the objects that too many holders reach */
    uint64_t bytes;
    uint64_t objects;
    uint64_t edges;
    uint32_t merged_into; /* a share that takes this one's objects, or GA_NONE */
    bool is_tracing;      /* this and the next are for ga_shares_rank */
    uint32_t index;
};

struct ga_shares {
    GA_ARRAY(struct ga_share) all;
    struct ga_ids of_object; /* GA_NONE for an object in no share */
    /* Spans the shared objects: the survivors' own tree, or the paths of the whole heap. */
    const struct ga_paths *tree;
};

/* Carries out the merges, and sorts by size, with tracing and stacks last. Keeps the first `limit`
 * shares that have at least `min_bytes`; the objects of the others are then in none. */
bool ga_shares_rank(struct ga_shares *shares, const struct ga_holders *holders, size_t limit,
                    uint64_t min_bytes);

void ga_shares_free(struct ga_shares *shares);

#endif
