/* Samples that the application's own threads take, in the runtime's callbacks: allocations,
 * exceptions and waits for locks. They allocate nothing, and look up no names. */
#ifndef GA_CLR_SAMPLER_EVENT_SAMPLER_H
#define GA_CLR_SAMPLER_EVENT_SAMPLER_H

#include "clr/sampler/thread_table.h"
#include "sampling/chance.h"
#include "sampling/sample_store.h"

/* How many samples in a burst are all kept. */
#define GA_CLR_ALLOC_BURST 5000
#define GA_CLR_EVENT_BURST 1000

struct ga_clr_event_sampler {
    struct ga_com *info;
    struct ga_clr_thread_table *thread_table;
    struct ga_queue *queue;
    const _Atomic double *follow_chance;
    uint32_t kinds;
    enum ga_alloc_method alloc_method;
    bool wants_messages;
    bool has_managed_owners;      /* a lock's owner comes as its ManagedThreadId */
    _Atomic uint64_t collections; /* that have finished */
    _Atomic uint64_t random;
    struct ga_limiter limiters[GA_SAMPLE_KIND_COUNT];
};

/* Sets `alloc_method` and the limiters; the caller has set what comes before them. Gives the events
 * to ask the runtime for, which may be none. */
struct ga_clr_events ga_clr_event_sampler_prepare(struct ga_clr_event_sampler *event_sampler,
                                                  unsigned version);

void ga_clr_event_sampler_event(struct ga_clr_event_sampler *event_sampler, uint32_t id,
                                const uint8_t *data, size_t length);
void ga_clr_event_sampler_exception(struct ga_clr_event_sampler *event_sampler, uint64_t object);

#endif
