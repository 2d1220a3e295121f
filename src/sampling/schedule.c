#include "sampling/schedule.h"

/* The share of no more than this much time can be saved up. */
#define SAVED_US 10000000

/* A sample stands for the gap before it. If that followed from the previous round alone, the code
 * that runs after costly rounds would weigh too much. So gaps follow the mean of many rounds, with
 * a margin that saves up for the costly ones. */
#define ROUNDS_IN_MEAN 32
#define MARGIN 1.25

static uint64_t later(uint64_t a, uint64_t b) {
    return a > b ? a : b;
}

void ga_schedule_start(struct ga_schedule *schedule, enum ga_thread_group group,
                       uint64_t interval_us, uint64_t now_us) {
    schedule->interval_us[group] = interval_us;
    schedule->last_us[group] =
        interval_us ? now_us - (now_us - schedule->origin_us) % interval_us : 0;
}

uint64_t ga_schedule_next_us(const struct ga_schedule *schedule) {
    uint64_t next = UINT64_MAX;
    for (int group = 0; group < GA_THREAD_GROUP_COUNT; group++) {
        uint64_t due = schedule->last_us[group] + schedule->interval_us[group];
        if (schedule->interval_us[group] != 0 && due < next)
            next = due;
    }
    return later(next, schedule->not_before_us);
}

bool ga_schedule_take(struct ga_schedule *schedule, uint64_t now_us, struct ga_round *round) {
    if (now_us < schedule->not_before_us)
        return false;
    bool any = false;
    for (int group = 0; group < GA_THREAD_GROUP_COUNT; group++) {
        uint64_t interval = schedule->interval_us[group];
        round->elapsed_us[group] =
            interval ? (now_us - schedule->last_us[group]) / interval * interval : 0;
        schedule->last_us[group] += round->elapsed_us[group];
        any |= round->elapsed_us[group] > 0;
    }
    return any;
}

void ga_schedule_charge(struct ga_schedule *schedule, uint64_t taken_us, uint64_t suspension_us) {
    uint64_t free_us = suspension_us < schedule->fixed_us ? suspension_us : schedule->fixed_us;
    uint64_t gap_us = (suspension_us - free_us) * 1000000 / later(schedule->parts_per_million, 1);
    uint64_t saved_since_us = later(taken_us, schedule->origin_us + SAVED_US) - SAVED_US;
    schedule->fixed_us -= free_us;
    schedule->paid_us = later(schedule->paid_us, saved_since_us) + gap_us;
    schedule->mean_gap_us += ((double)gap_us - schedule->mean_gap_us) / ROUNDS_IN_MEAN;
    schedule->not_before_us =
        later(schedule->paid_us, taken_us + (uint64_t)(MARGIN * schedule->mean_gap_us));
}
