/* When threads are sampled: the selected ones at one interval, and the others at another. */
#ifndef GA_SAMPLING_SCHEDULE_H
#define GA_SAMPLING_SCHEDULE_H

#include <stdbool.h>
#include <stdint.h>

enum ga_thread_group {
    GA_THREADS_OTHER,
    GA_THREADS_SELECTED,
    GA_THREAD_GROUP_COUNT
};

struct ga_schedule {
    uint64_t origin_us;
    uint64_t interval_us[GA_THREAD_GROUP_COUNT]; /* 0 for never */
    uint64_t last_us[GA_THREAD_GROUP_COUNT];     /* when each was last due */
};

/* One suspension serves both groups. A thread is in one of them, so it is never sampled twice. */
struct ga_round {
    uint64_t elapsed_us[GA_THREAD_GROUP_COUNT]; /* that a sample stands for; 0 unless it is due */
};

/* No group is due until it is started. Whenever that is, its intervals count from the origin, so
 * that the groups share as many suspensions as they can. */
void ga_schedule_start(struct ga_schedule *schedule, enum ga_thread_group group,
                       uint64_t interval_us, uint64_t now_us);

/* UINT64_MAX for never. */
uint64_t ga_schedule_next_us(const struct ga_schedule *schedule);

/* False if nothing is due. Times that were missed are not made up for, but add to the weight. */
bool ga_schedule_take(struct ga_schedule *schedule, uint64_t now_us, struct ga_round *round);

#endif
