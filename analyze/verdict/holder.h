/* The verdict on one holder of one process. */
#ifndef GA_VERDICT_HOLDER_H
#define GA_VERDICT_HOLDER_H

#include "verdict/leaks.h"

/* The points that each window of the rule needs. */
static inline size_t ga_verdict_in_window(const struct ga_census_list *list) {
    return list->of_dumps && !list->of_triggers &&
                   list->censuses.count < 2 * (size_t)GA_GROWTH_WINDOWS
               ? 1
               : 2;
}

static inline bool ga_verdict_has_enough(const struct ga_census_list *list) {
    return list->censuses.count >= GA_GROWTH_WINDOWS * ga_verdict_in_window(list);
}

enum ga_holder_verdict ga_verdict_of_course(enum ga_course course);
struct ga_point ga_verdict_point(const struct ga_census_list *list, size_t census, uint64_t bytes,
                                 uint64_t spare_bytes);

/* Whether a series that leaks did so by the two censuses before the last as well. */
bool ga_verdict_is_confirmed(const struct ga_census_list *list, const struct ga_point *points);

/* Fills all but `process` and `is_accepted`. It leaves `name` NULL for a holder that is too small
 * to be worth a word. False when memory runs out. */
bool ga_verdict_on_holder(const struct ga_census_list *list, struct ga_holder_series *series,
                          struct ga_names *names, struct ga_judged_holder *holder);

#endif
