/* The event mask. Roots and survivors arrive only under MONITOR_GC, which left on would make the
 * runtime walk the heap after every collection. So it is on for the captured collection alone.
 *
 * The runtime allows that call only once background GC has been turned off, which changes the
 * application. Hence a second, unsupported way, in which the hook finds the two words where the
 * runtime keeps the mask, and sets the bit there itself. That is for the versions that the tests
 * cover, and for later ones whose contract confirms what was found. */
#ifndef GA_CLR_PROFILER_MASK_H
#define GA_CLR_PROFILER_MASK_H

#include "base/error.h"
#include "dotnet/com.h"

#include <pthread.h>
#include <stdatomic.h>

struct ga_clr_mask {
    struct ga_com *info;
    uint64_t *own_word;    /* both NULL in the supported way */
    uint64_t *shared_word; /* the union of all profilers' masks */
    pthread_mutex_t lock;
    _Atomic uint64_t waiting; /* the mask between captures */
    unsigned users;           /* the sessions that want MONITOR_GC now */
    atomic_bool lingers;      /* MONITOR_GC is still on, from turning background GC off */
};

/* These three are for Initialize: the first, then the second or, if that fails, the third. */
bool ga_clr_mask_start(struct ga_clr_mask *mask, struct ga_com *info, struct ga_error *error);
bool ga_clr_mask_find_words(struct ga_clr_mask *mask, unsigned version);
bool ga_clr_mask_stop_background_gc(struct ga_clr_mask *mask, struct ga_error *error);

/* At each suspension. The runtime turns background GC off only if MONITOR_GC is still on after
 * Initialize, so this is the first chance to clear it. */
void ga_clr_mask_settle(struct ga_clr_mask *mask);

/* While no session runs, the hook only follows classes and threads. */
ga_hresult ga_clr_mask_set_idle(struct ga_clr_mask *mask, bool idle);

/* For a sampler, from a thread that may wait for a capture's collection to end. */
ga_hresult ga_clr_mask_set_sampling(struct ga_clr_mask *mask, bool exceptions, bool inlining);

/* Inside a collection. Each call that turns it on needs one that turns it off. It fails while
 * another profiler has it on. */
bool ga_clr_mask_monitor_gc(struct ga_clr_mask *mask, bool on);

#endif
