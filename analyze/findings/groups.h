/* Sorts the live objects into groups by the way that they are held; see struct ga_group. */
#ifndef GA_FINDINGS_GROUPS_H
#define GA_FINDINGS_GROUPS_H

#include "findings/analysis.h"
#include "findings/sites.h"

#define GA_GROUPS_LIMIT 200000

/* Fills analysis->groups and analysis->group_of. Past `limit` groups, objects that would need a
 * new one go to one group for each type, with a warning. False when memory runs out. */
bool ga_groups_compute(struct ga_sites *sites, size_t limit, struct ga_analysis *analysis);

#endif
