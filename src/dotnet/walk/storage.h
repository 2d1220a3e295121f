/* Where a class's statics are stored. The profiling interface has no answer for generic classes,
 * and asking it for the rest would take up to 100 ms of the pause, so these read the runtime's
 * private layouts. Every read is guarded, and the converter checks that each slot is in an
 * Object[]. */
#ifndef GA_DOTNET_WALK_STORAGE_H
#define GA_DOTNET_WALK_STORAGE_H

#include "dotnet/walk/scan.h"

struct ga_clr_storage {
    /* The address that a static's offset is added to; 0 while nothing is allocated. */
    uint64_t (*statics)(struct ga_clr_scan *scan, ga_clr_class class);

    /* The same for a thread static, given what `locals` gave for the thread. */
    uint64_t (*thread_statics)(struct ga_clr_scan *scan, ga_clr_class class, uint64_t locals);

    /* The address of the thread's table of statics, or 0. */
    uint64_t (*locals)(struct ga_clr_scan *scan, ga_clr_thread thread);
};

extern const struct ga_clr_storage ga_clr_storage_8; /* by module */
extern const struct ga_clr_storage ga_clr_storage_9; /* by class, from .NET 9 on */

#endif
