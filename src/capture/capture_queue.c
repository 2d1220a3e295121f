#include "capture/capture_queue.h"

#include "base/clock.h"
#include "base/units.h"
#include "capture/clone/headroom.h"
#include "capture/clone/limits.h"
#include "capture/clone/snapshot.h"
#include "capture/core/core.h"
#include "capture/process.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>
#include <unistd.h>

#define CAPTURES_MAX 4
#define CENSUSES_MAX 12
#define SPOOLS_IN_A_DUMP 8
#define SMALLEST_DUMP 500000
#define UNLOAD_WAIT_US 30000000
#define CANCEL_WAIT_US 2000000
#define RELEASE_WAIT_US 2000000

struct ga_queued_capture {
    struct ga_pages pages; /* that this lives on */
    struct ga_capture_queue *queue;
    struct ga_queued_capture *next;
    uint64_t number;
    uint64_t heap_bytes; /* as the schedule knew it */
    bool only_census;    /* at its start */
    bool has_started;
    uint64_t disk_share; /* taken from disk_left until its files' true size is known */
    struct ga_snapshot snapshot;
};

void ga_capture_queue_init(struct ga_capture_queue *queue, const struct ga_capture_setup *setup,
                           uint64_t disk, struct ga_census_schedule schedule) {
    *queue = (struct ga_capture_queue){.setup = setup, .disk_left = disk, .schedule = schedule};
    pthread_mutex_init(&queue->lock, NULL);
    ga_thread_init_condition(&queue->changed);
}

bool ga_capture_queue_can_capture(struct ga_capture_queue *queue) {
    pthread_mutex_lock(&queue->lock);
    bool can = queue->walking == NULL || queue->has_room_for_more;
    for (const struct ga_queued_capture *capture = queue->walking; capture; capture = capture->next)
        can = can && capture->only_census;
    pthread_mutex_unlock(&queue->lock);
    return can;
}

/* A program that lives for half a second has its answer only if censuses overlap. */
bool ga_capture_queue_ask_schedule(struct ga_capture_queue *queue, ga_census_question *question,
                                   struct ga_census_moment now) {
    pthread_mutex_lock(&queue->lock);
    bool yes = (queue->walking == NULL || queue->has_room_for_more) &&
               queue->censuses < CENSUSES_MAX && question(&queue->schedule, now);
    pthread_mutex_unlock(&queue->lock);
    return yes;
}

void ga_capture_queue_advance_schedule(struct ga_capture_queue *queue,
                                       struct ga_census_moment now) {
    pthread_mutex_lock(&queue->lock);
    ga_census_schedule_advance(&queue->schedule, now);
    pthread_mutex_unlock(&queue->lock);
}

static bool is_news(struct ga_capture_queue *queue, enum ga_skip skip) {
    pthread_mutex_lock(&queue->lock);
    bool news = !(queue->told & 1U << skip);
    queue->told |= 1U << skip;
    pthread_mutex_unlock(&queue->lock);
    return news;
}

void ga_capture_queue_skip(struct ga_capture_queue *queue, enum ga_skip skip, uint64_t collection,
                           const char *reason) {
    if (is_news(queue, skip))
        ga_journal_problem(&queue->setup->journal, "collection %" PRIu64 " was not captured: %s",
                           collection, reason);
}

bool ga_capture_queue_admit(struct ga_capture_queue *queue, uint64_t collection, bool only_census) {
    pthread_mutex_lock(&queue->lock);
    bool queue_full = !only_census && queue->count - queue->censuses >= CAPTURES_MAX;
    bool disk_spent = queue->disk_left < SMALLEST_DUMP;
    pthread_mutex_unlock(&queue->lock);
    if (queue_full) {
        ga_capture_queue_skip(queue, GA_SKIP_QUEUE, collection,
                              "earlier captures are still waiting for their conversion");
        return false;
    }
    if (disk_spent) {
        ga_capture_queue_skip(queue, GA_SKIP_DISK, collection,
                              "too little is left of GENAWARE_DISK");
        return false;
    }
    struct ga_error reason;
    if (!ga_limits_check(GA_LIMITS_WHILE_RUNNING, &reason)) {
        ga_capture_queue_skip(queue, GA_SKIP_RESOURCES, collection, reason.text);
        return false;
    }
    struct ga_headroom headroom = ga_headroom_measure("");
    uint64_t needed = ga_headroom_clone_cost("") + GA_HEADROOM_RESERVE;
    uint64_t rss = queue->setup->has_told_of_census != NULL ? ga_process_rss() : GA_UNKNOWN;
    pthread_mutex_lock(&queue->lock);
    queue->has_room_for_more = rss < headroom.bytes / (2 * (uint64_t)(queue->count + 2));
    pthread_mutex_unlock(&queue->lock);
    if (headroom.bytes >= needed)
        return true;
    ga_error_set(&reason, "a clone needs %s of memory to start, and %s is left %s",
                 ga_units_size(needed).text, ga_units_size(headroom.bytes).text, headroom.limited);
    ga_capture_queue_skip(queue, GA_SKIP_MEMORY, collection, reason.text);
    return false;
}

/* With the lock held. */
static void charge_disk(struct ga_queued_capture *capture, uint64_t bytes) {
    uint64_t left = capture->queue->disk_left + capture->disk_share;
    capture->disk_share = bytes < left ? bytes : left;
    capture->queue->disk_left = left - capture->disk_share;
}

/* With the lock held. */
static void remove_from(struct ga_queued_capture **list, struct ga_queued_capture *capture) {
    while (*list != NULL && *list != capture)
        list = &(*list)->next;
    if (*list != NULL)
        *list = capture->next;
}

static void add_to(struct ga_queued_capture **list, struct ga_queued_capture *capture) {
    capture->next = *list;
    *list = capture;
}

/* With the lock held, on the capture's thread. */
static void pay_for_census(const struct ga_queued_capture *capture, bool made_dump) {
    struct ga_capture_queue *queue = capture->queue;
    const struct ga_snapshot *snapshot = &capture->snapshot;
    /* After an attach the program converts, which takes about three times as long as the walk. */
    uint64_t cost_us = snapshot->children_cpu_us * (queue->setup->leaves_spools ? 4 : 1) +
                       ga_clock_read_us(CLOCK_THREAD_CPUTIME_ID) + snapshot->job.capture_us;
    ga_census_schedule_pay(&queue->schedule, made_dump ? queue->schedule.last_cost_us : cost_us,
                           made_dump ? queue->schedule.last_cost_heap_bytes : capture->heap_bytes);
}

static void *run_capture(void *argument) {
    struct ga_queued_capture *capture = argument;
    struct ga_capture_queue *queue = capture->queue;
    struct ga_job *job = &capture->snapshot.job;
    pthread_detach(pthread_self());
    pthread_setname_np(pthread_self(), "genaware-dump");
    pthread_mutex_lock(&queue->lock);
    while (!capture->has_started)
        pthread_cond_wait(&queue->changed, &queue->lock);
    pthread_mutex_unlock(&queue->lock);

    ga_snapshot_name(&capture->snapshot);
    uint64_t core = ga_output_core_size(&queue->setup->output, job->collection.number);
    pthread_mutex_lock(&queue->lock);
    charge_disk(capture, capture->only_census ? job->disk_estimate / SPOOLS_IN_A_DUMP
                                              : job->disk_estimate + core);
    remove_from(&queue->walking, capture);
    if (ga_snapshot_will_convert(&capture->snapshot))
        add_to(&queue->converting, capture);
    pthread_cond_broadcast(&queue->changed);
    pthread_mutex_unlock(&queue->lock);

    ga_snapshot_finish(&capture->snapshot);
    ga_core_finish(job);
    uint64_t stored = ga_output_capture_size(&queue->setup->output, job->collection.number);
    struct ga_pages pages = capture->pages;
    pthread_mutex_lock(&queue->lock);
    remove_from(&queue->converting, capture);
    ga_snapshot_close(&capture->snapshot);
    charge_disk(capture, stored);
    if (job->takes_census)
        pay_for_census(capture,
                       !queue->setup->leaves_spools && (stored > 0 || !capture->only_census));
    queue->censuses -= capture->only_census;
    queue->count--;
    pthread_cond_broadcast(&queue->changed);
    pthread_mutex_unlock(&queue->lock);
    ga_pages_free(&pages);
    return NULL;
}

/* The thread comes first: once there is a clone, someone has to reap it. */
static struct ga_queued_capture *add_capture(struct ga_capture_queue *queue,
                                             const struct ga_capture_request *request) {
    struct ga_pages pages = {0};
    struct ga_queued_capture *capture = ga_pages_extend(&pages, sizeof *capture);
    if (capture == NULL)
        return NULL;
    capture->pages = pages;
    capture->queue = queue;
    struct ga_job *job = &capture->snapshot.job;
    job->setup = queue->setup;
    job->walk.stack = request->stack;
    /* Any census may turn out to be the dump of a leak. Its own file never gets the values. */
    job->walk.value_limit = job->setup->keeps_values ? GA_VALUE_LIMIT : 0;
    job->log = request->log;
    job->pauses = request->pauses;
    job->collection = *request->collection;
    job->trigger = request->trigger;
    job->takes_census = request->takes_census;
    job->allocated_bytes = request->allocated_bytes;
    capture->only_census = ga_job_is_only_census(job);
    memcpy(job->trigger_text, request->trigger_text, sizeof job->trigger_text);
    pthread_t thread;
    if (!ga_thread_start(&thread, run_capture, capture)) {
        ga_pages_free(&pages);
        return NULL;
    }
    pthread_mutex_lock(&queue->lock);
    job->disk_allowance = queue->disk_left;
    capture->number = ++queue->started_count;
    capture->heap_bytes = queue->schedule.last.heap_bytes;
    add_to(&queue->walking, capture);
    queue->schedule.pending += job->takes_census;
    queue->censuses += capture->only_census;
    queue->count++;
    pthread_mutex_unlock(&queue->lock);
    return capture;
}

/* A long pause is a fair price for a capture, but not for every census. */
static void walk_without_clone(struct ga_queued_capture *capture, const char *cause) {
    struct ga_capture_queue *queue = capture->queue;
    struct ga_snapshot *snapshot = &capture->snapshot;
    if (capture->only_census) {
        snapshot->failed = true;
        ga_error_set(&snapshot->error, "cannot clone the process (%s)", cause);
        return;
    }
    if (is_news(queue, GA_SKIP_CLONE))
        ga_journal_problem(
            &queue->setup->journal,
            "cannot clone the process (%s), so the heap is walked in it, with a longer pause",
            cause);
    ga_snapshot_walk_here(snapshot);
}

static void start_walk(struct ga_queued_capture *capture) {
    ga_core_prepare(&capture->snapshot.job);
    if (capture->queue->setup->runtime->walks_in_process)
        ga_snapshot_walk_here(&capture->snapshot);
    else if (!ga_headroom_can_commit_clone(""))
        walk_without_clone(capture, "strict overcommit leaves no room");
    else if (!ga_snapshot_clone(&capture->snapshot))
        walk_without_clone(capture, strerror(errno));
}

bool ga_capture_queue_start(struct ga_capture_queue *queue,
                            const struct ga_capture_request *request) {
    struct ga_queued_capture *capture = add_capture(queue, request);
    if (capture == NULL) {
        ga_capture_queue_skip(queue, GA_SKIP_RESOURCES, request->collection->number,
                              "the process is out of memory or threads");
        return false;
    }
    if (ga_snapshot_begin(&capture->snapshot))
        start_walk(capture);
    uint64_t now = ga_clock_us();
    pthread_mutex_lock(&queue->lock);
    capture->snapshot.job.pause_us = now - request->paused_us;
    capture->snapshot.job.capture_us = now - request->started_us;
    capture->has_started = true;
    pthread_cond_broadcast(&queue->changed);
    pthread_mutex_unlock(&queue->lock);
    return true;
}

static bool is_walking_up_to(const struct ga_capture_queue *queue, uint64_t number) {
    const struct ga_queued_capture *capture = queue->walking;
    while (capture != NULL && capture->number > number)
        capture = capture->next;
    return capture != NULL;
}

static bool await_walks_up_to(struct ga_capture_queue *queue, uint64_t number,
                              uint64_t deadline_us) {
    while (is_walking_up_to(queue, number)) {
        if (!ga_thread_wait_until(&queue->changed, &queue->lock, deadline_us))
            return !is_walking_up_to(queue, number);
    }
    return true;
}

/* With the lock held. Cancels those that outlast the deadline. A later capture is no concern of the
 * caller's. */
static void await_walks(struct ga_capture_queue *queue, uint64_t deadline_us,
                        enum ga_cancel reason) {
    uint64_t latest = queue->started_count;
    if (await_walks_up_to(queue, latest, deadline_us))
        return;
    for (struct ga_queued_capture *capture = queue->walking; capture; capture = capture->next) {
        if (capture->number <= latest)
            atomic_store(&capture->snapshot.job.walk.cancelled, reason);
    }
    await_walks_up_to(queue, latest, ga_clock_us() + CANCEL_WAIT_US);
}

void ga_capture_queue_await_names(struct ga_capture_queue *queue) {
    pthread_mutex_lock(&queue->lock);
    await_walks(queue, ga_clock_us() + UNLOAD_WAIT_US, GA_CANCEL_UNLOAD);
    pthread_mutex_unlock(&queue->lock);
}

/* With the lock held. Whoever waits for this process must find its executable free. */
static void release_converters(struct ga_capture_queue *queue) {
    uint64_t deadline_us = ga_clock_us() + RELEASE_WAIT_US;
    do {
        for (struct ga_queued_capture *capture = queue->converting; capture;
             capture = capture->next)
            ga_snapshot_release(&capture->snapshot);
    } while (queue->converting != NULL &&
             ga_thread_wait_until(&queue->changed, &queue->lock, deadline_us));
}

void ga_capture_queue_await_exit(struct ga_capture_queue *queue, uint64_t wait_us) {
    uint64_t deadline_us = ga_clock_us() + wait_us;
    pthread_mutex_lock(&queue->lock);
    await_walks(queue, deadline_us, GA_CANCEL_EXIT);
    /* Orphans finish by themselves, but the end of PID 1 kills every process of its namespace. A
     * container's init ends with its child, and systemd clears a service's cgroup. `run` waits. */
    bool ends_all = getpid() == 1 || (getppid() == 1 && queue->setup->journal.path == NULL);
    /* Without a clone it takes a thread of this process to start the converter. */
    bool must_wait = ends_all || (queue->told & 1U << GA_SKIP_CLONE);
    while (must_wait && queue->count > 0 &&
           ga_thread_wait_until(&queue->changed, &queue->lock, deadline_us))
        continue;
    bool cut_short = must_wait && queue->count > queue->censuses;
    release_converters(queue);
    pthread_mutex_unlock(&queue->lock);
    if (cut_short)
        ga_journal_problem(&queue->setup->journal,
                           "the process is exiting before its capture is a dump; raise "
                           "GENAWARE_EXIT_WAIT. A spool "
                           "that is whole stays in %s for `genaware import`",
                           queue->setup->output.folder);
}

void ga_capture_queue_await_all(struct ga_capture_queue *queue) {
    pthread_mutex_lock(&queue->lock);
    while (queue->count > 0)
        pthread_cond_wait(&queue->changed, &queue->lock);
    pthread_mutex_unlock(&queue->lock);
}
