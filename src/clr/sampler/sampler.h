/* GENAWARE_SAMPLE: ties the event sampler and the rounds to the sample store, on a thread of its
 * own, and writes the profiles. A process has at most one sampler at a time. */
#ifndef GA_CLR_SAMPLER_SAMPLER_H
#define GA_CLR_SAMPLER_SAMPLER_H

#include "capture/watch.h"
#include "clr/profiler/info.h"
#include "clr/sampler/event_sampler.h"
#include "clr/sampler/places.h"
#include "clr/sampler/stack_sampler.h"
#include "dotnet/gc_state.h"
#include "dotnet/names/metadata.h"
#include "dotnet/registry.h"

/* As many as all sessions can have in flight. */
#define GA_CLR_WAITING_CAPTURES 48

/* A capture that has yet to come for its samples. */
struct ga_clr_waiting_capture {
    uint64_t time_us;      /* 0 in a free place */
    uint64_t number;       /* of its collection */
    uint64_t collections;  /* as the event sampler count them */
    struct ga_pages roots; /* struct ga_clr_weak_root */
};

struct ga_clr_sampler {
    struct ga_pages pages; /* that this lives on */
    struct ga_settings settings;
    const struct ga_capture_setup *setup;
    struct ga_queue queue;
    struct ga_clr_thread_table thread_table;
    struct ga_clr_event_sampler event_sampler;
    struct ga_clr_stack_sampler stack_sampler;
    struct ga_clr_events events; /* that it needs */
    atomic_bool has_selection;   /* by a pattern, or since a thread first selected itself */

    pthread_t thread;
    pthread_mutex_t signal_lock; /* for the next four; never held for long */
    pthread_cond_t wake;
    bool is_running;
    bool is_stopping;
    struct ga_clr_waiting_capture waiting[GA_CLR_WAITING_CAPTURES];

    pthread_mutex_t lock; /* for the rest */
    struct ga_clr_metadata metadata;
    struct ga_clr_places places;
    struct ga_suspensions suspensions;
    uint64_t swept_collections;
    uint64_t interval_start_us;
    uint64_t file_count;
    bool has_told_of_failure;
    struct ga_spool_writer writer;
    struct ga_sample_store store;
};

/* The settings' texts and the setup must outlive it. */
struct ga_clr_sampler *ga_clr_sampler_create(struct ga_com *info, unsigned version,
                                             const struct ga_settings *settings,
                                             const struct ga_capture_setup *setup,
                                             struct ga_error *error);

/* Once callbacks reach it. On failure errno says why. */
bool ga_clr_sampler_start(struct ga_clr_sampler *sampler);

/* The calling thread, with this label; NULL ends its selection. */
void ga_clr_sampler_select(struct ga_clr_sampler *sampler, const char *label);

/* In the pause of a capture. It takes the moment's weak roots. */
void ga_clr_sampler_note_capture(struct ga_clr_sampler *sampler, uint64_t collection,
                                 struct ga_clr_gc_state *gc_state);

/* While that capture is named: adds the profile and its objects to the spool, and writes the file.
 * A capture from before the sampler started gets nothing.
 */
bool ga_clr_sampler_add_to_spool(struct ga_clr_sampler *sampler, uint64_t collection,
                                 struct ga_spool_writer *spool);

/* Before code unloads: names the samples that are waiting, while their ids still mean something. */
void ga_clr_sampler_before_unload(struct ga_clr_sampler *sampler);

/* Ends the thread, which writes the last profile. False if it has not ended by the deadline. */
bool ga_clr_sampler_stop(struct ga_clr_sampler *sampler, uint64_t deadline_us);

/* After the thread has ended, and once no callback can reach it. */
void ga_clr_sampler_free(struct ga_clr_sampler *sampler);

#endif
