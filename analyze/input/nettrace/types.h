/* The types of a trace, by the ids that its nodes have. */
#ifndef GA_INPUT_NETTRACE_TYPES_H
#define GA_INPUT_NETTRACE_TYPES_H

#include "input/common/foreign_types.h"
#include "input/nettrace/walks.h"

struct ga_trace_types {
    struct ga_heap *heap;
    struct ga_foreign_types named;
    struct ga_map by_id;
    uint64_t unnamed; /* ids that a node has, and that no event defines */
};

/* A type is sent once, so those of the whole trace count. False when memory runs out. */
bool ga_trace_types_read(const struct ga_trace *trace, const struct ga_traced_walk *walk,
                         struct ga_heap *heap, struct ga_trace_types *types);

/* Adds a type for an unknown id. GA_NONE when memory runs out. */
ga_type_id ga_trace_types_find(struct ga_trace_types *types, uint64_t id);

void ga_trace_types_free(struct ga_trace_types *types);

#endif
