/* Where the heap walks of a trace begin and end, and what each has lost. */
#ifndef GA_INPUT_NETTRACE_WALKS_H
#define GA_INPUT_NETTRACE_WALKS_H

#include "input/nettrace/events.h"

struct ga_traced_walk {
    size_t first; /* its events are among those from `first` up to `end` */
    size_t end;
    uint32_t thread;
    bool by_analysis;    /* the built-in analysis made it, at the end of marking */
    uint64_t collection; /* this and the generation may be GA_UNKNOWN */
    uint64_t gen;
    uint64_t nodes;
    bool ended;
    uint64_t lost_events;
};

typedef GA_ARRAY(struct ga_traced_walk) ga_walk_list;

/* Lists those that have objects, and those of the built-in analysis. False when memory runs out. */
bool ga_walks_find(const struct ga_trace *trace, ga_walk_list *walks);

static inline bool ga_walk_is_whole(const struct ga_traced_walk *walk) {
    return walk->ended && walk->lost_events == 0;
}

#endif
