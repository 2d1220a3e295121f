/* What the collector has cost, over a series of collections and readings. */
#ifndef GA_ANALYSIS_TRENDS_COST_H
#define GA_ANALYSIS_TRENDS_COST_H

#include "spool/facts.h"

#include <stdbool.h>

/* Zeroed, nothing is known. A series that lacks the first collection is measured from its start. */
struct ga_cost {
    bool started;
    bool has_first_collection;
    uint64_t from_us;
    uint64_t wall_us;
    uint64_t paused_us;
    bool saw_pause;
    bool
        has_pauses; /* and time between them: the one pause of a snapshot is no share of anything */
    bool has_cpu;
    uint64_t earlier_cpu_us;
    uint64_t cpu_us; /* of the collector's own threads */
};

/* The first call must be for the earliest moment. */
void ga_cost_add(struct ga_cost *cost, const struct ga_collection *moment);

#endif
