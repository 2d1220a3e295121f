/* The nodes and edges of a heap walk where they lie in the file, for nettrace_objects.c. */
#ifndef GA_INPUT_NETTRACE_LISTS_H
#define GA_INPUT_NETTRACE_LISTS_H

#include "input/nettrace/walks.h"

#include <string.h>

#define GA_EDGES_UNKNOWN UINT64_MAX

/* Nodes of one event that are in order of address, and close together. */
struct ga_node_run {
    const uint8_t *nodes;
    uint64_t start; /* the first one's address */
    uint64_t last;
    uint64_t first_edge; /* its position in the list of edges, or GA_EDGES_UNKNOWN */
    uint32_t count;
};

struct ga_edge_run {
    const uint8_t *edges;
    uint64_t first; /* the position of its first edge, with lost ones counted */
    uint32_t count;
};

struct ga_walk_lists {
    GA_ARRAY(struct ga_node_run) nodes; /* by address */
    GA_ARRAY(struct ga_edge_run) edges; /* by position */
    uint64_t edge_count;                /* of those that are there */
    bool is_uneven;
};

/* False when memory runs out. */
bool ga_walk_lists_make(const struct ga_trace *trace, const struct ga_traced_walk *walk,
                        struct ga_walk_lists *lists);
void ga_walk_lists_free(struct ga_walk_lists *lists);

/* For items whose bounds ga_trace_bulk has checked. Eight bytes are there even for a pointer of
 * four, since a pointer never ends a node or an edge. */
static inline uint64_t ga_walk_word(const uint8_t *bytes, unsigned size) {
    uint64_t word;
    memcpy(&word, bytes, sizeof word);
    return size == 4 ? (uint32_t)word : word;
}

struct ga_node {
    uint64_t address;
    uint64_t size;
    uint64_t type;
    uint32_t edge_count;
};

static inline struct ga_node ga_walk_node(const uint8_t *bytes, unsigned pointer_size) {
    const uint8_t *rest = bytes + pointer_size;
    return (struct ga_node){ga_walk_word(bytes, pointer_size), ga_walk_word(rest, 8),
                            ga_walk_word(rest + 8, 8), (uint32_t)ga_walk_word(rest + 16, 8)};
}

#endif
