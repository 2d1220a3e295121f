/* Reads chain_groups. */
#ifndef GA_QUERY_OBJECTS_CHAIN_TREE_H
#define GA_QUERY_OBJECTS_CHAIN_TREE_H

#include "analysis/chains/chain_tree.h"
#include "query/rows.h"

/* The whole tree. The strings go to `names`. The caller frees the tree with ga_array_free. */
bool ga_chain_tree_read(const struct ga_dump *dump, struct ga_names *names, ga_chain_tree *tree,
                        struct ga_error *error);

/* Reads only the groups that are asked for, with their ancestors, and each of those once. */
struct ga_chain_reader {
    struct ga_rows rows; /* remembers a failure */
    ga_chain_tree tree;  /* with its starts */
    struct ga_map index_by_id;
};

void ga_chain_reader_open(struct ga_chain_reader *reader, const struct ga_dump *dump,
                          struct ga_names *names);

/* The index of a group's node, or GA_NONE after a failure. Its start is found by this heap alone,
 * but is not above the field that the dump's first finding names, so that the two agree. */
uint32_t ga_chain_reader_find(struct ga_chain_reader *reader, uint64_t id);

/* Frees it, and tells of any failure. */
bool ga_chain_reader_close(struct ga_chain_reader *reader, struct ga_error *error);

#endif
