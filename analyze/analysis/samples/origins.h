/* Where the objects of findings and retainers were allocated, by the heap's live samples.
 * docs/findings.md gives the method. */
#ifndef GA_ANALYSIS_SAMPLES_ORIGINS_H
#define GA_ANALYSIS_SAMPLES_ORIGINS_H

#include "analysis/finding.h"

/* Fills `allocated_at` of each in the list. Both arrays are by object: an index into the list or
 * GA_NONE, and its ga_group. With groups, one that has few samples borrows those of older objects
 * that are held in the same way. False when memory runs out. */
bool ga_origins_find(const struct ga_heap *heap, const struct ga_ids *owner_of,
                     const struct ga_ids *group_of_or_null, ga_finding_list *list);

#endif
