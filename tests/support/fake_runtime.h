/* Stands in for the runtime and the watch, so that the adapter's own code can be given events that
 * were built by hand. It replaces the functions of the same names when it is linked first. */
#ifndef GA_SUPPORT_FAKE_RUNTIME_H
#define GA_SUPPORT_FAKE_RUNTIME_H

#include "clr/profiler/collections.h"
#include "clr/sampler/event_sampler.h"

struct ga_fake_runtime {
    struct ga_clr_collections collections;
    struct ga_clr_registry registry;
    struct ga_runtime runtime;
    struct ga_clr_event_sampler probes;
    struct ga_clr_thread_table thread_table;
    struct ga_queue queue;
    _Atomic double follow_chance;

    /* The watch wants a collection that promotes more than this. */
    uint64_t threshold;
    bool refuses_roots;

    /* What the adapter has asked for. */
    int monitors; /* how often MONITOR_GC was turned on, less how often off */
    unsigned captures;
    unsigned declines;
    unsigned records;
    struct ga_collection recorded; /* the latest */
    uint64_t allocated_bytes;
    unsigned handles;
    uint64_t followed; /* the object of the latest handle */
};

/* There is one at a time. Every kind of sample is on, and every object is followed. */
struct ga_fake_runtime *ga_fake_runtime_start(unsigned version);
void ga_fake_runtime_stop(void);

/* Delivers a copy of exactly that length, so that a sanitizer sees a read past its end. */
void ga_fake_runtime_send(uint32_t id, const uint8_t *bytes, size_t length);

/* Reports one root if MONITOR_GC is on, and then that the collection has finished. */
void ga_fake_runtime_finish(void);

#endif
