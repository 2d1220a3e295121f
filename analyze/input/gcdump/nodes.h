/* The nodes of a .gcdump's graph. */
#ifndef GA_INPUT_GCDUMP_NODES_H
#define GA_INPUT_GCDUMP_NODES_H

#include "input/gcdump/records.h"

struct ga_gcdump_node {
    uint32_t index;
    uint32_t type;
    uint32_t size;
    uint32_t child_count;
    struct ga_reader children;
};

/* False, with a node of type 0 that has no size or children, if its record is missing or wrong. */
bool ga_gcdump_node(const struct ga_gcdump *dump, uint32_t index, struct ga_gcdump_node *node);

/* To be called child_count times. GA_NONE for a child that is no node. */
uint32_t ga_gcdump_next_child(const struct ga_gcdump *dump, struct ga_gcdump_node *node);

/* 0 where the file has none. */
uint64_t ga_gcdump_address(const struct ga_gcdump *dump, uint32_t index);

#endif
