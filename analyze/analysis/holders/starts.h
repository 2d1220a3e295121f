/* Step 2 of the holder rule, on trees of names: a field is climbed past if its owners are the
 * contents of something further up. So a list of rows is blamed, and not each row's payload. */
#ifndef GA_ANALYSIS_HOLDERS_STARTS_H
#define GA_ANALYSIS_HOLDERS_STARTS_H

#include "analysis/chains/chain_tree.h"

/* More objects than this are the contents of something, not owners in their own right. */
#define GA_FEW_OWNERS 4

/* The answer of one heap alone: whether a node belongs with its parent. */
static inline bool ga_starts_is_contents(const ga_chain_tree *tree, uint32_t index) {
    return !ga_chain_tree_begins_holder(tree, index) || tree->items[index].owners > GA_FEW_OWNERS;
}

/* Trees of one process or one program, oldest first, with one pool of names. */
struct ga_tree_series {
    ga_chain_tree *const *trees;
    size_t count;
    size_t first_compared; /* the change from this one on is the evidence */
    uint64_t least_change; /* in bytes; less is no evidence */
    bool pruned;           /* what a tree lacks may merely have been light */
};

/* Sets the `start` of every node. Where the bytes below a field changed, its owners are contents if
 * those that came or went account for half of that; elsewhere, if they are many. One field has the
 * same answer in every tree. False when memory runs out. */
bool ga_starts_find(const struct ga_tree_series *series);

/* By node of `after`: the bytes and the objects that it has more than its like in `before`. */
struct ga_gain {
    int64_t bytes;
    int64_t objects;
};

/* Both trees have their starts. The caller frees the result, which is NULL when memory runs out. */
struct ga_gain *ga_starts_gains(const ga_chain_tree *before, const ga_chain_tree *after);

/* The highest node from its start down to this one that gained objects, or else this one. */
uint32_t ga_starts_growing_step(const ga_chain_tree *tree, const struct ga_gain *gains,
                                uint32_t index);

/* A type to ask `why` about: the nearest of the user's from this node up to its start, or else *
 * the node's own. */
const char *ga_starts_telling_type(const ga_chain_tree *tree, uint32_t index);

#endif
