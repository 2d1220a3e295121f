/* Decides when a census is due and whether its budget allows one. Like the trigger, it has no clock
 * and no runtime. docs/leaks.md gives the rules and their reasons.
 *
 * A gap of a twelfth of the process's age gives a run of any length about 12 censuses in its newer
 * 60%. The gap is a third of that while the heap rises, and shorter still after a steep rise or a
 * spike. The budget counts the pause, the clone and the converter. */
#ifndef GA_CAPTURE_TRIGGER_CENSUS_SCHEDULE_H
#define GA_CAPTURE_TRIGGER_CENSUS_SCHEDULE_H

#include "capture/settings.h"

/* What is known of the process at one time. */
struct ga_census_moment {
    uint64_t time_us;
    uint64_t heap_bytes; /* after the latest collection; 0 if unknown */
    uint64_t allocated_bytes;
    bool is_spike; /* the collection under way keeps far more than most */
};

struct ga_census_schedule {
    bool is_on;
    bool forces_collections;
    struct ga_cpu_budget budget;
    uint64_t random;

    struct ga_census_moment last; /* at the latest census */
    double stretch; /* of the next gap: from 0.5 to 1.5, so as not to lock on to a cycle */

    uint64_t highest_heap_bytes; /* at any census */

    unsigned pending; /* begun, and not yet paid for */
    uint64_t spent_us;
    uint64_t last_cost_us;
    uint64_t last_cost_heap_bytes;
};

struct ga_census_schedule ga_census_schedule_create(const struct ga_settings *settings,
                                                    uint64_t seed);

typedef bool ga_census_question(const struct ga_census_schedule *schedule,
                                struct ga_census_moment now);

bool ga_census_schedule_can_afford(const struct ga_census_schedule *schedule,
                                   struct ga_census_moment now);

/* Both are false when the budget has no room. The second is true when a census has waited so long
 * for a collection that one is to be forced. */
bool ga_census_schedule_is_due(const struct ga_census_schedule *schedule,
                               struct ga_census_moment now);
bool ga_census_schedule_is_overdue(const struct ga_census_schedule *schedule,
                                   struct ga_census_moment now);

/* A census was begun, or had to be skipped: waits for the next. */
void ga_census_schedule_advance(struct ga_census_schedule *schedule, struct ga_census_moment now);

/* A census of a heap of this size has ended, and has taken this much CPU time. */
void ga_census_schedule_pay(struct ga_census_schedule *schedule, uint64_t cost_us,
                            uint64_t heap_bytes);

#endif
