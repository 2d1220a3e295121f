/* Splits the pause of a collection by cause, from the times of its phases. */
#ifndef GA_CLR_PROFILER_TIMINGS_H
#define GA_CLR_PROFILER_TIMINGS_H

#include "capture/trigger/pauses.h"

/* Times are in microseconds. Under the server collector, the marks are those of its first heap. */
struct ga_clr_timings {
    uint64_t suspension;

    /* From the hook's clock, between the runtime's events: the marking from two kinds of root. */
    uint64_t older;
    uint64_t older_bytes;
    uint64_t handles;
    uint64_t handles_bytes;

    /* From the runtime's own. The second includes the table of sync blocks. */
    uint64_t short_weak;
    uint64_t long_weak;
    uint64_t relocation;
};

struct ga_pause_split ga_clr_timings_split(const struct ga_clr_timings *timings,
                                           const struct ga_collection *collection,
                                           uint64_t sync_blocks);

#endif
