/* The captures of one process that are under way, censuses among them, and the bounds on them: one
 * walk at a time unless memory is ample, a few conversions waiting, a total of disk, enough
 * memory, and the censuses' budget. Each has a thread of its own. */
#ifndef GA_CAPTURE_CAPTURE_QUEUE_H
#define GA_CAPTURE_CAPTURE_QUEUE_H

#include "capture/clone/job.h"
#include "capture/thread.h"
#include "capture/trigger/census_schedule.h"

/* Each reason for skipping a capture is told once. */
enum ga_skip {
    GA_SKIP_RUNTIME,
    GA_SKIP_QUEUE,
    GA_SKIP_DISK,
    GA_SKIP_MEMORY,
    GA_SKIP_RESOURCES,
    GA_SKIP_CLONE, /* not a skip, but a walk in the process */
};

struct ga_queued_capture;

struct ga_capture_queue {
    const struct ga_capture_setup *setup;
    pthread_mutex_t lock; /* for all that follows */
    pthread_cond_t changed;
    struct ga_queued_capture *walking; /* those that still need the runtime, the latest first */
    struct ga_queued_capture *converting;
    uint64_t started_count;
    unsigned count;
    unsigned censuses;      /* of those, the ones that are no capture as well */
    bool has_room_for_more; /* when the latest was admitted: for whole copies of one more clone */
    struct ga_census_schedule schedule;
    uint64_t disk_left;
    unsigned told; /* a bit for each ga_skip */
};

struct ga_capture_request {
    const struct ga_stack *stack;
    const struct ga_log *log;
    const struct ga_pauses *pauses;
    const struct ga_collection *collection;
    enum ga_trigger_kind trigger; /* GA_TRIGGER_LEAK for a census alone */
    bool takes_census;
    uint64_t allocated_bytes;
    char trigger_text[GA_TRIGGER_TEXT_SIZE];
    uint64_t paused_us;  /* when the application stopped, on ga_clock_us */
    uint64_t started_us; /* when the work for the capture began */
};

void ga_capture_queue_init(struct ga_capture_queue *queue, const struct ga_capture_setup *setup,
                           uint64_t disk, struct ga_census_schedule schedule);

/* False while the walks under way leave no room for that of a capture. */
bool ga_capture_queue_can_capture(struct ga_capture_queue *queue);

/* Whether there is room for a census, and `question`, a function of the schedule, says yes. */
bool ga_capture_queue_ask_schedule(struct ga_capture_queue *queue, ga_census_question *question,
                                   struct ga_census_moment now);

void ga_capture_queue_advance_schedule(struct ga_capture_queue *queue, struct ga_census_moment now);

/* These two run in the pause. Where they return false they have said why. */
bool ga_capture_queue_admit(struct ga_capture_queue *queue, uint64_t collection, bool only_census);
bool ga_capture_queue_start(struct ga_capture_queue *queue,
                            const struct ga_capture_request *request);

void ga_capture_queue_skip(struct ga_capture_queue *queue, enum ga_skip skip, uint64_t collection,
                           const char *reason);

/* See ga_watch_await_names and ga_watch_exit. */
void ga_capture_queue_await_names(struct ga_capture_queue *queue);
void ga_capture_queue_await_exit(struct ga_capture_queue *queue, uint64_t wait_us);

/* Waits, with no bound, until none is under way. */
void ga_capture_queue_await_all(struct ga_capture_queue *queue);

#endif
