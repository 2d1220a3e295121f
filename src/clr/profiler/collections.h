/* Follows each collection through the runtime's callbacks and events, and captures the chosen ones.
 *
 * While the application is suspended they come in this order:
 *
 *   GCStart
 *   GCMarkWithType, several     a first estimate: turn MONITOR_GC on if a capture is possible
 *   survivors                   (with MONITOR_GC)
 *   GCGlobalHeapHistory, and a GCPerHeapHistory for each heap
 *                               the exact figures: decide, and turn it off again for a no
 *   roots, dependent handles    (with MONITOR_GC)
 *   GarbageCollectionFinished   capture
 *   GCEnd                       record
 *
 * A background collection has its GCStart in a suspension, often with a blocking one after it. The
 * rest of its events come while the application runs, so it is never captured. */
#ifndef GA_CLR_PROFILER_COLLECTIONS_H
#define GA_CLR_PROFILER_COLLECTIONS_H

#include "capture/watch.h"
#include "clr/profiler/info.h"
#include "clr/profiler/mask.h"
#include "clr/profiler/timings.h"
#include "dotnet/gc_state.h"
#include "dotnet/registry.h"

enum ga_clr_stage {
    GA_CLR_WAITING,
    GA_CLR_ARMED,
    GA_CLR_CAPTURING
};

#define GA_CLR_HEAPS_MAX 1024

struct ga_clr_progress {
    struct ga_collection collection;
    bool active;
    bool saw_unload;
    uint64_t marked_bytes;
    struct ga_clr_timings timings;
    uint64_t phase_us;                     /* when the phase that is under way began */
    uint64_t bytes_before;                 /* of the objects in all generations */
    uint32_t last_event[GA_CLR_HEAPS_MAX]; /* of each heap: its kind, and some bits of its bytes */
    uint32_t heaps_left;                   /* that have not sent their history */
};

struct ga_clr_sampler;

struct ga_clr_collections {
    struct ga_com *info;
    struct ga_watch *_Atomic watch;         /* changes only under the lock */
    struct ga_clr_sampler *_Atomic sampler; /* the same; the process's, or NULL */
    struct ga_clr_registry *registry;
    struct ga_runtime *runtime;
    struct ga_clr_mask *mask;
    bool forces; /* full collections are asked for, and their pauses are not the application's */
    bool needs_heap_bound; /* GENAWARE_HEAP is set */

    pthread_mutex_t lock; /* for what follows; the server collector calls from several threads */
    uint64_t stopped_us;  /* the start of the part of this suspension that is not yet accounted */
    bool stopped_for_gc;
    struct ga_clr_progress blocking;
    struct ga_clr_progress background;
    uint64_t heap_bound;
    uint64_t sync_blocks; /* after the latest collection */
    uint64_t heap_after;  /* the latest blocking collection; GA_UNKNOWN after an attach */
    enum ga_clr_stage stage;
    uint64_t decided_us;
    uint64_t capture_us;
    struct ga_clr_gc_state gc_state;
};

/* These two take the lock. */
void ga_clr_collections_start(struct ga_clr_collections *collections, struct ga_watch *watch,
                              const struct ga_settings *settings);
void ga_clr_collections_stop(struct ga_clr_collections *collections);

/* For these the caller holds it, and has seen that there is a watch. */
void ga_clr_collections_suspending(struct ga_clr_collections *collections, bool for_gc);
void ga_clr_collections_resuming(struct ga_clr_collections *collections);
void ga_clr_collections_event(struct ga_clr_collections *collections, uint32_t id,
                              const uint8_t *data, size_t length);
void ga_clr_collections_finished(struct ga_clr_collections *collections);

#endif
