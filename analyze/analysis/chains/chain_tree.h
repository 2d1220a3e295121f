/* The groups of a heap's objects, as a tree of names: all that is needed to say where its bytes
 * are, with no object in it. A dump has the whole tree, and a census its heavy branches. */
#ifndef GA_ANALYSIS_CHAINS_CHAIN_TREE_H
#define GA_ANALYSIS_CHAINS_CHAIN_TREE_H

#include "analysis/finding.h"

/* Stored in files, so no value ever changes. */
enum ga_node_flag {
    GA_NODE_INTERNAL = 1,     /* a collection's or a delegate's insides */
    GA_NODE_USERS_TYPE = 2,   /* its type is the user's */
    GA_NODE_USERS_HOLDER = 4, /* so is its holder */
    GA_NODE_ON_STACK = 8,     /* its holder is a stack */
    GA_NODE_FINALIZER = 16,   /* its holder is the finalizer queue */
    GA_NODE_GARBAGE = 32,     /* a dead holder, or what that got promoted; only in a census */
};

/* The live objects that are held in the same way: one type, reached by one field from the objects
 * of the parent. Links that repeat (lists, trees) stay in one node. In a tree that was read from a
 * file, the strings are from one pool, so their addresses stand for them. */
struct ga_chain_node {
    uint64_t id;     /* of its row in chain_groups */
    uint32_t parent; /* an earlier node; GA_NONE for a root, which has no objects */
    uint32_t flags;
    const char *type;  /* or the root's description */
    const char *field; /* that leads here from the parent; NULL for a root and directly below one */
    const char *folded_field; /* of the parent's step, when this one is internal; as in ga_step */
    const char *method;       /* that its delegates call, or NULL */
    const char *repeat_field; /* the link that repeats inside the node, or NULL */
    uint32_t repeat;          /* the most times that it does on one path; 0 without one */
    const char *holder;       /* the nearest, before any is climbed past */

    /* Only where a holder begins, and there only if it is heavy enough; else NULL. */
    const char
        *headline; /* the holder as a report names it: "TimerQueue.Instances -> Poller.Tick" */
    const char *pattern;
    const char *advice;

    uint64_t owners; /* the objects that have the holder's field; 0 for a root, and below a table */
    uint64_t objects;
    uint64_t bytes;
    uint64_t spare_bytes; /* of those: the ends of large arrays that are not filled yet */
    uint64_t
        promoted_bytes; /* of those, or of garbage: what had just survived for the first time */

    uint32_t start; /* the node whose holder answers for it; see analysis/holders/starts.h */
    uint64_t place; /* a hash of the holders from its root down; set with the start */
};

typedef GA_ARRAY(struct ga_chain_node) ga_chain_tree;

/* A node's texts by number, in the order in which files have them. The first two are never NULL. */
#define GA_NODE_TEXT_COUNT 9
#define GA_NODE_REQUIRED_TEXTS 2
const char **ga_chain_node_text(struct ga_chain_node *node, size_t number);

/* What makes a node worth a look: its bytes, or for garbage those that were promoted. */
static inline uint64_t ga_chain_node_weight(const struct ga_chain_node *node) {
    return node->flags & GA_NODE_GARBAGE ? node->promoted_bytes : node->bytes;
}

/* Where a holder begins: whether that is the field that leads here, and not the root. */
static inline bool ga_chain_node_has_field_as_holder(const struct ga_chain_node *node) {
    return node->owners > 0 || (node->flags & GA_NODE_GARBAGE && node->field != NULL);
}

/* By node: whether it is among the `most` that weigh most with all below them, and weighs at least
 * `least_bytes`. The parent of such a node is one too. The caller frees the result, which is NULL
 * when memory runs out. */
bool *ga_chain_tree_heavy_nodes(const ga_chain_tree *tree, size_t most, uint64_t least_bytes);

/* Whether a holder begins here. */
static inline bool ga_chain_tree_begins_holder(const ga_chain_tree *tree, uint32_t index) {
    const struct ga_chain_node *node = &tree->items[index];
    return node->parent == GA_NONE || tree->items[node->parent].holder != node->holder;
}

static inline const char *ga_chain_node_headline(const struct ga_chain_node *node) {
    return node->headline != NULL ? node->headline : node->holder;
}

/* Fills an empty chain, from the root down to a node, with the holder of its start marked. The step
 * that leads to `growing`, unless that is GA_NONE, is marked too. Generations are unknown. False
 * when memory runs out. */
bool ga_chain_tree_chain(const ga_chain_tree *tree, uint32_t index, uint32_t growing,
                         ga_chain *chain);

#endif
