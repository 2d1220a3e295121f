/* The objects and references of one heap walk.
 *
 * The runtime sends two lists: nodes, each with its number of edges, and the edges' targets. Only
 * counting tells which edges are whose. So once nodes are lost, edges are counted back from the end
 * of the walk, and the nodes between two losses have none. */
#ifndef GA_INPUT_NETTRACE_OBJECTS_H
#define GA_INPUT_NETTRACE_OBJECTS_H

#include "input/nettrace/types.h"
#include "input/nettrace/walks.h"

struct ga_walk_gaps {
    uint64_t lost_refs;     /* that the nodes announce, and whose edges are missing */
    uint64_t dangling_refs; /* to an address with no node */
    uint64_t bad_nodes;     /* that overlap another, or have an impossible size */
    bool is_uneven;         /* the lists do not fit each other, or skip an index */
};

/* Fills the heap's columns, with unknown ages, and indexes the addresses. */
bool ga_walk_objects(const struct ga_trace *trace, const struct ga_traced_walk *walk,
                     struct ga_trace_types *types, struct ga_walk_gaps *gaps,
                     struct ga_error *error);

#endif
