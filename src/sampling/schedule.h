/* When threads are sampled: the selected ones at one interval, and the others at another, and both
 * less often if the suspensions would exceed their budget. */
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

    /* The budget for suspensions: what is left of a fixed time, and then a share of all time. */
    uint64_t fixed_us;
    uint64_t parts_per_million;
    uint64_t paid_us;       /* the moment at which that share covers the suspensions so far */
    double mean_gap_us;     /* that recent rounds have needed */
    uint64_t not_before_us; /* for the next round */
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

/* After each round, with the time that it was taken at, and 0 if it needed no suspension. The next
 * is put off, so that all but the latest suspension are always within the budget. */
void ga_schedule_charge(struct ga_schedule *schedule, uint64_t taken_us, uint64_t suspension_us);

#endif
