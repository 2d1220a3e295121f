/* Spreads independent pieces of work over the cores. */
#ifndef GA_VERDICT_PARALLEL_H
#define GA_VERDICT_PARALLEL_H

#include <stdbool.h>
#include <stddef.h>

/* Calls `work` once for each index below `count`, in any order. False if any call was. Where no
 * thread can be had, the caller's does it all. */
bool ga_parallel_for(size_t count, bool (*work)(size_t index, void *context), void *context);

#endif
