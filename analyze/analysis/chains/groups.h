/* Sorts the objects into groups by the way that they are held: the nodes of a chain tree. */
#ifndef GA_ANALYSIS_CHAINS_GROUPS_H
#define GA_ANALYSIS_CHAINS_GROUPS_H

#include "analysis/chains/chain_tree.h"
#include "analysis/holders/holder_paths.h"

#define GA_GROUPS_LIMIT 200000

/* The first object of a group, which ties its names to the heap. */
struct ga_group_example {
    ga_type_id type; /* GA_NONE for a root */
    ga_object_id object;
    struct ga_edge edge;
    ga_holder_path_id path;
};

struct ga_groups {
    ga_chain_tree tree;                         /* its names are the heap's and the context's */
    GA_ARRAY(struct ga_group_example) examples; /* one for each node */
    struct ga_ids of_object;                    /* GA_NONE for a dead one */
};

/* Fills all but what ga_headlines_add gives. With the context's paths it also fills its
 * retention paths. Without them, for a census, it takes in the dead holders, and a repeat is only
 * an average. Past GA_GROUPS_LIMIT, objects that would need a new group go to one for each type,
 * with a warning. False when memory runs out. */
bool ga_groups_compute(struct ga_holder_paths *holder_paths, struct ga_groups *groups);

void ga_groups_free(struct ga_groups *groups);

#endif
