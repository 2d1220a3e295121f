/* The chain of a share: from a root, through the holder, down to the objects that weigh most. */
#ifndef GA_ANALYSIS_CHAINS_CHAINS_H
#define GA_ANALYSIS_CHAINS_CHAINS_H

#include "analysis/chains/chain_builder.h"
#include "analysis/holders/holder_paths.h"
#include "analysis/holders/shares.h"

/* A chain before it is put into words. Patterns read this. */
struct ga_shape {
    const struct ga_root *root; /* NULL when there is none */
    uint32_t root_flags;        /* GA_STEP_CROSSES, GA_STEP_HOLDER */
    struct ga_chain_builder builder;
    /* The objects directly below the holder are the newest of a list that goes on into the oldest
     * generation. */
    bool extends_old_list;
};

struct ga_chains {
    struct ga_holder_paths *holder_paths;
    const struct ga_shares *shares;
    const struct ga_sizes
        *weight;            /* by object: its size, with that of its share's objects below it */
    uint32_t *holder_marks; /* by holder: the last share that was seen to have it */
    size_t holder_count;
    /* Many shares may hang from the end of one long list. When their chains have climbed this many
     * steps in all, the later ones climb only a short way, and then show a gap. */
    uint64_t steps_left;
};

bool ga_chains_init(struct ga_holder_paths *holder_paths, const struct ga_shares *shares,
                    const struct ga_sizes *weight, struct ga_chains *chains);
void ga_chains_free(struct ga_chains *chains);

/* Traces the chain that passes through `head`, one of the share's objects. */
void ga_chains_trace(struct ga_chains *chains, uint32_t share, ga_object_id head,
                     struct ga_shape *shape);

/* Appends the shape's steps. False when memory runs out. */
bool ga_chains_write(const struct ga_analysis_context *context, const struct ga_shape *shape,
                     enum ga_finding_kind kind, ga_chain *chain);

#endif
