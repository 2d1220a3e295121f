/* What makes a dump a summary: it has no objects, and is small enough to attach to a bug report. */
#ifndef GA_STORE_SUMMARY_H
#define GA_STORE_SUMMARY_H

#include "analysis/chains/groups.h"
#include "store/sqlite/inserter.h"

#define GA_SUMMARY_MOST_BYTES 5000000

/* Drops the tables of single objects and of their values, and stores the address of each group's
 * example. */
void ga_summary_replace_objects(struct ga_inserter *inserter, const struct ga_heap *heap,
                                const struct ga_groups *groups);

/* Removes the lightest rows of a whole summary until its file is smaller than `most_bytes`, and
 * then adds a warning. */
bool ga_summary_trim(const struct ga_atomic_file *file, uint64_t most_bytes,
                     struct ga_error *error);

#endif
