/* Which method each thread runs. The runtime would tell only in the pause, so this follows the
 * frame pointers, which the runtime's code and the compiler's both keep. */
#ifndef GA_DOTNET_WALK_THREADS_H
#define GA_DOTNET_WALK_THREADS_H

#include "dotnet/walk/scan.h"

/* Writes the thread whose managed frames lie between these addresses. Only in a clone. */
void ga_clr_threads_write(struct ga_clr_scan *scan, uint64_t start, uint64_t end);

#endif
