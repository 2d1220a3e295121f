#include "clr/profiler/timings.h"

#include "base/numbers.h"

/* The slowest that survivors are marked, and promoted in all: the smallest objects, with a cache
 * miss each. Time beyond that is not theirs. */
#define MARKED_BYTES_PER_US 250
#define PROMOTED_BYTES_PER_US 100

#define MANY_SYNC_BLOCKS 1000

struct ga_pause_split ga_clr_timings_split(const struct ga_clr_timings *timings,
                                           const struct ga_collection *collection,
                                           uint64_t sync_blocks) {
    struct ga_pause_split split = {0};
    uint64_t *us = split.us;
    us[GA_PAUSE_SUSPENSION] = ga_least(timings->suspension, collection->pause_us);
    uint64_t left = collection->pause_us - us[GA_PAUSE_SUSPENSION];
    if (collection->gen == GA_GEN_OLDEST) {
        us[GA_PAUSE_FULL_COLLECTION] = left;
        return split;
    }
    us[GA_PAUSE_SCANNED_ARRAY] =
        ga_excess(timings->older, timings->older_bytes / MARKED_BYTES_PER_US);
    us[GA_PAUSE_HANDLES] =
        ga_excess(timings->handles, timings->handles_bytes / MARKED_BYTES_PER_US) +
        timings->short_weak;
    us[sync_blocks >= MANY_SYNC_BLOCKS ? GA_PAUSE_SYNC_BLOCKS : GA_PAUSE_HANDLES] +=
        timings->long_weak;

    /* Relocation goes over all that marking did, a second time. */
    uint64_t survivors = collection->promoted_bytes / MARKED_BYTES_PER_US;
    double marking = (double)(us[GA_PAUSE_SCANNED_ARRAY] + us[GA_PAUSE_SYNC_BLOCKS] +
                              us[GA_PAUSE_HANDLES] + survivors + 1);
    for (int cause = GA_PAUSE_SCANNED_ARRAY; cause <= GA_PAUSE_HANDLES; cause++) {
        us[cause] = ga_least(left, us[cause] + (uint64_t)((double)timings->relocation *
                                                          (double)us[cause] / marking));
        left -= us[cause];
    }
    us[GA_PAUSE_PROMOTION] = ga_least(left, collection->promoted_bytes / PROMOTED_BYTES_PER_US);
    us[GA_PAUSE_UNEXPLAINED] = left - us[GA_PAUSE_PROMOTION];
    return split;
}
