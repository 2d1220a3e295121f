#include "capture/trigger/census_schedule.h"

#include "base/map.h"
#include "base/numbers.h"

#define DEFAULT_BUDGET ((struct ga_cpu_budget){10000000, 10000})
#define GAPS_IN_AGE 12
#define LONGEST_GAP_US 3600e6
#define SHORTEST_FORCED_GAP_US 50000
#define LEAST_ALLOCATION_STEP 2000000
#define LEAST_RISE 1000000

/* The fixed part of the budget is let out gradually, and half of it by this age. All at once, it
 * would go on start-up, which says nothing of leaks. */
#define HALF_RELEASED_US 12e6
#define RELEASED_AT_ONCE 0.08
#define RELEASED_AT_ONCE_IF_FORCED 0.4
#define LEAST_REFILL 0.25

/* Until a census has been timed: a little above what `make bench` measures. */
#define LEAST_COST_US 10000
#define HEAP_BYTES_PER_US 300

struct ga_census_schedule ga_census_schedule_create(const struct ga_settings *settings,
                                                    uint64_t seed) {
    bool has_budget = settings->census_cpu.fixed_us != GA_UNKNOWN;
    return (struct ga_census_schedule){.is_on = ga_settings_take_censuses(settings),
                                       .forces_collections = settings->collect,
                                       .budget = has_budget ? settings->census_cpu : DEFAULT_BUDGET,
                                       .random = seed,
                                       .stretch = 1,
                                       .last_cost_us = LEAST_COST_US};
}

static double allowed_us(const struct ga_census_schedule *schedule, double age_us) {
    double at_once = schedule->forces_collections ? RELEASED_AT_ONCE_IF_FORCED : RELEASED_AT_ONCE;
    double released = at_once + (1 - at_once) * age_us / (age_us + HALF_RELEASED_US);
    return released * (double)schedule->budget.fixed_us +
           age_us * (double)schedule->budget.parts_per_million / 1e6;
}

/* A guess from the heap's size is far too high for large arrays, so it holds back only a census
 * that would not wait for the true cost of those before it. */
static double expected_cost_us(const struct ga_census_schedule *schedule, uint64_t heap_bytes) {
    uint64_t growth =
        schedule->pending > 0 ? ga_excess(heap_bytes, schedule->last_cost_heap_bytes) : 0;
    uint64_t cost_us = schedule->last_cost_us + growth / HEAP_BYTES_PER_US;
    return (double)cost_us;
}

/* Of what the budget allows by now, with one more census. */
static double share_spent(const struct ga_census_schedule *schedule, struct ga_census_moment now) {
    return ((double)schedule->spent_us +
            (schedule->pending + 1) * expected_cost_us(schedule, now.heap_bytes)) /
           (allowed_us(schedule, (double)now.time_us) + 1);
}

bool ga_census_schedule_can_afford(const struct ga_census_schedule *schedule,
                                   struct ga_census_moment now) {
    return schedule->is_on && share_spent(schedule, now) <= 1;
}

/* The less is left of the budget, the nearer the pace comes to that at which it refills, so that
 * censuses grow sparse and do not stop. */
static bool keeps_pace(const struct ga_census_schedule *schedule, struct ga_census_moment now) {
    double share = share_spent(schedule, now);
    double refilled_us = allowed_us(schedule, (double)now.time_us) -
                         allowed_us(schedule, (double)schedule->last.time_us);
    double wanted = share * share;
    if (schedule->forces_collections)
        wanted *= wanted * wanted;
    else if (wanted < LEAST_REFILL)
        wanted = LEAST_REFILL;
    bool is_first = schedule->pending == 0 && schedule->spent_us == 0;
    return schedule->is_on && share <= 1 &&
           (is_first || refilled_us >= wanted * expected_cost_us(schedule, now.heap_bytes));
}

/* From 0 at the latest census to 1 when the next is due. Allocation counts as well as time, as a
 * process may do most of its work in a moment of its life. */
static double progress(const struct ga_census_schedule *schedule, struct ga_census_moment now) {
    const struct ga_census_moment *last = &schedule->last;
    double gap_us = (double)last->time_us / GAPS_IN_AGE;
    double by_time = (double)ga_excess(now.time_us, last->time_us) /
                     ((gap_us < LONGEST_GAP_US ? gap_us : LONGEST_GAP_US) + 1);
    double by_work = (double)ga_excess(now.allocated_bytes, last->allocated_bytes) /
                     (LEAST_ALLOCATION_STEP + (double)last->allocated_bytes / GAPS_IN_AGE);
    return (by_work > by_time ? by_work : by_time) / schedule->stretch;
}

static bool rises(const struct ga_census_schedule *schedule, struct ga_census_moment now) {
    uint64_t before = schedule->last.heap_bytes;
    return now.heap_bytes > before + before / 64 + LEAST_RISE;
}

bool ga_census_schedule_is_due(const struct ga_census_schedule *schedule,
                               struct ga_census_moment now) {
    uint64_t highest = schedule->highest_heap_bytes;

    bool soars = now.heap_bytes > highest + highest / 8 + 4 * (uint64_t)LEAST_RISE;

    return (soars ||
            progress(schedule, now) >= (rises(schedule, now) || now.is_spike ? 1.0 / 3 : 1)) &&
           keeps_pace(schedule, now);
}

bool ga_census_schedule_is_overdue(const struct ga_census_schedule *schedule,
                                   struct ga_census_moment now) {
    /* A suite may leak all that it will in a tenth of a second, so allocation counts for more, and
     * for still more while the heap rises. */
    const struct ga_census_moment *last = &schedule->last;
    uint64_t allocated = ga_excess(now.allocated_bytes, last->allocated_bytes);

    struct ga_census_moment counted = now;
    counted.time_us = ga_excess(now.time_us, SHORTEST_FORCED_GAP_US);
    counted.allocated_bytes += allocated * (rises(schedule, now) ? 5 : 2);
    return schedule->forces_collections && progress(schedule, counted) >= 1.25 &&
           keeps_pace(schedule, now);
}

void ga_census_schedule_advance(struct ga_census_schedule *schedule, struct ga_census_moment now) {
    schedule->stretch = 0.5 + (double)(ga_map_hash(ga_map_hash(++schedule->random)) % 1000) / 1000;

    schedule->last = now;
    if (now.heap_bytes > schedule->highest_heap_bytes)
        schedule->highest_heap_bytes = now.heap_bytes;
}

void ga_census_schedule_pay(struct ga_census_schedule *schedule, uint64_t cost_us,
                            uint64_t heap_bytes) {
    schedule->pending--;
    schedule->spent_us += cost_us;
    schedule->last_cost_us = cost_us;
    schedule->last_cost_heap_bytes = heap_bytes;
}
