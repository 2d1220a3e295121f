/* The groups of a dump's live objects, as a tree of names: all that is needed to say where a
 * heap's bytes are, with no object in it. */
#ifndef GA_FINDINGS_CHAIN_TREE_H
#define GA_FINDINGS_CHAIN_TREE_H

#include "base/names.h"

/* As struct ga_group. Its strings are from one pool, so their addresses stand for them. */
struct ga_chain_node {
    uint64_t id;       /* of its row in chain_groups */
    uint32_t parent;   /* an earlier node; GA_NONE for a root */
    bool internal;     /* a collection's or a delegate's insides */
    const char *type;  /* or the root's description */
    const char *field; /* may be NULL */
    const char *holder;
    uint64_t objects;
    uint64_t bytes;
};

typedef GA_ARRAY(struct ga_chain_node) ga_chain_tree;

#endif
