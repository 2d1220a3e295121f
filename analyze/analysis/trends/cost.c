#include "analysis/trends/cost.h"

#include "graph/profile.h"

/* The threads' time is since the process began, which may be long before an attach. */
static void add_cpu(struct ga_cost *cost, uint64_t so_far_us) {
    if (cost->has_first_collection)
        cost->earlier_cpu_us = 0;
    else if (!cost->has_cpu)
        cost->earlier_cpu_us = so_far_us;
    cost->has_cpu = true;
    if (so_far_us > cost->earlier_cpu_us + cost->cpu_us)
        cost->cpu_us = so_far_us - cost->earlier_cpu_us;
}

void ga_cost_add(struct ga_cost *cost, const struct ga_collection *moment) {
    if (moment->time_us == GA_UNKNOWN)
        return;
    if (!cost->started) {
        cost->started = true;
        cost->from_us = moment->number <= 1 ? 0 : moment->time_us;
    }
    cost->has_first_collection |= moment->number == 1;
    uint64_t end_us = moment->time_us;
    if (moment->gen != GA_UNKNOWN && moment->pause_us != GA_UNKNOWN) {
        cost->saw_pause = true;
        cost->paused_us = ga_profile_sum(cost->paused_us, moment->pause_us);
        end_us = ga_profile_sum(end_us, moment->pause_us);
    }
    if (end_us > cost->from_us + cost->wall_us)
        cost->wall_us = end_us - cost->from_us;
    if (cost->paused_us > cost->wall_us)
        cost->wall_us = cost->paused_us;
    cost->has_pauses = cost->saw_pause && cost->wall_us > cost->paused_us;
    if (moment->gc_cpu_us != GA_UNKNOWN)
        add_cpu(cost, moment->gc_cpu_us);
}
