/* The hard limit on the heap. No call gives it to a profiler, so it is read where the runtime reads
 * it: from the environment, or else from the application's runtimeconfig.json. */
#ifndef GA_CLR_PROFILER_HEAP_LIMIT_H
#define GA_CLR_PROFILER_HEAP_LIMIT_H

#include "capture/process.h"

/* 0 where it is not set. */
struct ga_clr_heap_limit {
    uint64_t bytes;
    uint64_t percent;
};

struct ga_clr_heap_limit ga_clr_heap_limit_read(const struct ga_command_line *line);

/* GA_UNKNOWN for no limit, and the same for the cgroup's. */
uint64_t ga_clr_heap_limit_bytes(struct ga_clr_heap_limit limit, uint64_t cgroup_limit);

#endif
