/* Reads the whole of chain_groups. */
#ifndef GA_DUMP_CHAIN_TREE_H
#define GA_DUMP_CHAIN_TREE_H

#include "dump/open.h"
#include "findings/chain_tree.h"

/* The strings go to `names`. The caller frees the tree with ga_array_free. */
bool ga_chain_tree_read(const struct ga_dump *dump, struct ga_names *names, ga_chain_tree *tree,
                        struct ga_error *error);

#endif
