#include "sampling/schedule.h"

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
    return next;
}

bool ga_schedule_take(struct ga_schedule *schedule, uint64_t now_us, struct ga_round *round) {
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
