/* The censuses of a made-up process, a minute apart. */
#ifndef GA_SUPPORT_CENSUS_BUILDER_H
#define GA_SUPPORT_CENSUS_BUILDER_H

#include "analysis/summaries/census.h"

/* A static list of the user's, whose size is `first + number * step`, up to `most` if that is set.
 */
struct ga_built_holder {
    const char *name;
    uint64_t first;
    uint64_t step;
    uint64_t most;
    const char *owner; /* unless NULL, the static of the object that has the list as a field */
};

/* Adds censuses to a list. The holders end with one that has no name. The process has a cgroup of 1
 * GB to itself. */
void ga_build_censuses(struct ga_census_list *list, size_t count,
                       const struct ga_built_holder *holders);

#endif
