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

#define FLIGHTS_MAX 4
#define CENSUSES_MAX 12
#define SPOOLS_IN_A_DUMP 8
#define SMALLEST_DUMP 500000
#define UNLOAD_WAIT_US 30000000
#define CANCEL_WAIT_US 2000000
#define RELEASE_WAIT_US 2000000

struct ga_flight {
    struct ga_pages pages; /* that this lives on */
    struct ga_flights *flights;
    struct ga_flight *next;
    uint64_t number;
    uint64_t heap_bytes; /* as the schedule knew it */
    bool only_census;    /* at its departure */
    bool departed;
    uint64_t disk_share; /* taken from disk_left until its files' true size is known */
    struct ga_snapshot snapshot;
};

void ga_flights_init(struct ga_flights *flights, const struct ga_site *site, uint64_t disk,
                     struct ga_census_schedule schedule) {
    *flights = (struct ga_flights){.site = site, .disk_left = disk, .schedule = schedule};
    pthread_mutex_init(&flights->lock, NULL);
    ga_thread_init_condition(&flights->changed);
}

bool ga_flights_can_capture(struct ga_flights *flights) {
    pthread_mutex_lock(&flights->lock);
    bool can = flights->walking == NULL || flights->has_room_for_more;
    for (const struct ga_flight *flight = flights->walking; flight; flight = flight->next)
        can = can && flight->only_census;
    pthread_mutex_unlock(&flights->lock);
    return can;
}

/* A program that lives for half a second has its answer only if censuses overlap. */
bool ga_flights_ask_schedule(struct ga_flights *flights, ga_census_question *question,
                             struct ga_census_moment now) {
    pthread_mutex_lock(&flights->lock);
    bool yes = (flights->walking == NULL || flights->has_room_for_more) &&
               flights->censuses < CENSUSES_MAX && question(&flights->schedule, now);
    pthread_mutex_unlock(&flights->lock);
    return yes;
}

void ga_flights_advance_schedule(struct ga_flights *flights, struct ga_census_moment now) {
    pthread_mutex_lock(&flights->lock);
    ga_census_schedule_advance(&flights->schedule, now);
    pthread_mutex_unlock(&flights->lock);
}

static bool is_news(struct ga_flights *flights, enum ga_skip skip) {
    pthread_mutex_lock(&flights->lock);
    bool news = !(flights->told & 1U << skip);
    flights->told |= 1U << skip;
    pthread_mutex_unlock(&flights->lock);
    return news;
}

void ga_flights_skip(struct ga_flights *flights, enum ga_skip skip, uint64_t collection,
                     const char *reason) {
    if (is_news(flights, skip))
        ga_journal_problem(&flights->site->journal, "collection %" PRIu64 " was not captured: %s",
                           collection, reason);
}

bool ga_flights_admit(struct ga_flights *flights, uint64_t collection, bool only_census) {
    pthread_mutex_lock(&flights->lock);
    bool queue_full = !only_census && flights->count - flights->censuses >= FLIGHTS_MAX;
    bool disk_spent = flights->disk_left < SMALLEST_DUMP;
    pthread_mutex_unlock(&flights->lock);
    if (queue_full) {
        ga_flights_skip(flights, GA_SKIP_QUEUE, collection,
                        "earlier captures are still waiting for their conversion");
        return false;
    }
    if (disk_spent) {
        ga_flights_skip(flights, GA_SKIP_DISK, collection, "too little is left of GENAWARE_DISK");
        return false;
    }
    struct ga_error reason;
    if (!ga_limits_check(GA_LIMITS_WHILE_RUNNING, &reason)) {
        ga_flights_skip(flights, GA_SKIP_RESOURCES, collection, reason.text);
        return false;
    }
    struct ga_headroom headroom = ga_headroom_measure("");
    uint64_t needed = ga_headroom_clone_cost("") + GA_HEADROOM_RESERVE;
    uint64_t rss = flights->site->has_told_of_census != NULL ? ga_process_rss() : GA_UNKNOWN;
    pthread_mutex_lock(&flights->lock);
    flights->has_room_for_more = rss < headroom.bytes / (2 * (uint64_t)(flights->count + 2));
    pthread_mutex_unlock(&flights->lock);
    if (headroom.bytes >= needed)
        return true;
    ga_error_set(&reason, "a clone needs %s of memory to start, and %s is left %s",
                 ga_units_size(needed).text, ga_units_size(headroom.bytes).text, headroom.limited);
    ga_flights_skip(flights, GA_SKIP_MEMORY, collection, reason.text);
    return false;
}

/* With the lock held. */
static void charge_disk(struct ga_flight *flight, uint64_t bytes) {
    uint64_t left = flight->flights->disk_left + flight->disk_share;
    flight->disk_share = bytes < left ? bytes : left;
    flight->flights->disk_left = left - flight->disk_share;
}

/* With the lock held. */
static void remove_from(struct ga_flight **list, struct ga_flight *flight) {
    while (*list != NULL && *list != flight)
        list = &(*list)->next;
    if (*list != NULL)
        *list = flight->next;
}

static void add_to(struct ga_flight **list, struct ga_flight *flight) {
    flight->next = *list;
    *list = flight;
}

/* With the lock held, on the flight's thread. */
static void pay_for_census(const struct ga_flight *flight, bool made_dump) {
    struct ga_flights *flights = flight->flights;
    const struct ga_snapshot *snapshot = &flight->snapshot;
    /* After an attach the program converts, which takes about three times as long as the walk. */
    uint64_t cost_us = snapshot->children_cpu_us * (flights->site->leaves_spools ? 4 : 1) +
                       ga_clock_read_us(CLOCK_THREAD_CPUTIME_ID) + snapshot->job.capture_us;
    ga_census_schedule_pay(&flights->schedule, made_dump ? flights->schedule.last_cost_us : cost_us,
                           made_dump ? flights->schedule.last_cost_heap_bytes : flight->heap_bytes);
}

static void *fly(void *argument) {
    struct ga_flight *flight = argument;
    struct ga_flights *flights = flight->flights;
    struct ga_job *job = &flight->snapshot.job;
    pthread_detach(pthread_self());
    pthread_setname_np(pthread_self(), "genaware-dump");
    pthread_mutex_lock(&flights->lock);
    while (!flight->departed)
        pthread_cond_wait(&flights->changed, &flights->lock);
    pthread_mutex_unlock(&flights->lock);

    ga_snapshot_name(&flight->snapshot);
    uint64_t core = ga_output_core_size(&flights->site->output, job->collection.number);
    pthread_mutex_lock(&flights->lock);
    charge_disk(flight, flight->only_census ? job->disk_estimate / SPOOLS_IN_A_DUMP
                                            : job->disk_estimate + core);
    remove_from(&flights->walking, flight);
    if (ga_snapshot_will_convert(&flight->snapshot))
        add_to(&flights->converting, flight);
    pthread_cond_broadcast(&flights->changed);
    pthread_mutex_unlock(&flights->lock);

    ga_snapshot_finish(&flight->snapshot);
    ga_core_finish(job);
    uint64_t stored = ga_output_capture_size(&flights->site->output, job->collection.number);
    struct ga_pages pages = flight->pages;
    pthread_mutex_lock(&flights->lock);
    remove_from(&flights->converting, flight);
    ga_snapshot_close(&flight->snapshot);
    charge_disk(flight, stored);
    if (job->takes_census)
        pay_for_census(flight,
                       !flights->site->leaves_spools && (stored > 0 || !flight->only_census));
    flights->censuses -= flight->only_census;
    flights->count--;
    pthread_cond_broadcast(&flights->changed);
    pthread_mutex_unlock(&flights->lock);
    ga_pages_free(&pages);
    return NULL;
}

/* The thread comes first: once there is a clone, someone has to reap it. */
static struct ga_flight *board(struct ga_flights *flights, const struct ga_departure *departure) {
    struct ga_pages pages = {0};
    struct ga_flight *flight = ga_pages_extend(&pages, sizeof *flight);
    if (flight == NULL)
        return NULL;
    flight->pages = pages;
    flight->flights = flights;
    struct ga_job *job = &flight->snapshot.job;
    job->site = flights->site;
    job->walk.stack = departure->stack;
    job->log = departure->log;
    job->collection = *departure->collection;
    job->trigger = departure->trigger;
    job->takes_census = departure->takes_census;
    job->allocated_bytes = departure->allocated_bytes;
    flight->only_census = ga_job_is_only_census(job);
    memcpy(job->trigger_text, departure->trigger_text, sizeof job->trigger_text);
    pthread_t thread;
    if (!ga_thread_start(&thread, fly, flight)) {
        ga_pages_free(&pages);
        return NULL;
    }
    pthread_mutex_lock(&flights->lock);
    job->disk_allowance = flights->disk_left;
    flight->number = ++flights->departures;
    flight->heap_bytes = flights->schedule.last.heap_bytes;
    add_to(&flights->walking, flight);
    flights->schedule.pending += job->takes_census;
    flights->censuses += flight->only_census;
    flights->count++;
    pthread_mutex_unlock(&flights->lock);
    return flight;
}

/* A long pause is a fair price for a capture, but not for every census. */
static void walk_without_clone(struct ga_flight *flight, const char *cause) {
    struct ga_flights *flights = flight->flights;
    struct ga_snapshot *snapshot = &flight->snapshot;
    if (flight->only_census) {
        snapshot->failed = true;
        ga_error_set(&snapshot->error, "cannot clone the process (%s)", cause);
        return;
    }
    if (is_news(flights, GA_SKIP_CLONE))
        ga_journal_problem(
            &flights->site->journal,
            "cannot clone the process (%s), so the heap is walked in it, with a longer pause",
            cause);
    ga_snapshot_walk_here(snapshot);
}

static void start_walk(struct ga_flight *flight) {
    ga_core_prepare(&flight->snapshot.job);
    if (flight->flights->site->runtime->walks_in_process)
        ga_snapshot_walk_here(&flight->snapshot);
    else if (!ga_headroom_can_commit_clone(""))
        walk_without_clone(flight, "strict overcommit leaves no room");
    else if (!ga_snapshot_clone(&flight->snapshot))
        walk_without_clone(flight, strerror(errno));
}

bool ga_flights_start(struct ga_flights *flights, const struct ga_departure *departure) {
    struct ga_flight *flight = board(flights, departure);
    if (flight == NULL) {
        ga_flights_skip(flights, GA_SKIP_RESOURCES, departure->collection->number,
                        "the process is out of memory or threads");
        return false;
    }
    if (ga_snapshot_begin(&flight->snapshot))
        start_walk(flight);
    uint64_t now = ga_clock_us();
    pthread_mutex_lock(&flights->lock);
    flight->snapshot.job.pause_us = now - departure->paused_us;
    flight->snapshot.job.capture_us = now - departure->started_us;
    flight->departed = true;
    pthread_cond_broadcast(&flights->changed);
    pthread_mutex_unlock(&flights->lock);
    return true;
}

static bool is_walking_up_to(const struct ga_flights *flights, uint64_t number) {
    const struct ga_flight *flight = flights->walking;
    while (flight != NULL && flight->number > number)
        flight = flight->next;
    return flight != NULL;
}

static bool await_walks_up_to(struct ga_flights *flights, uint64_t number, uint64_t deadline_us) {
    while (is_walking_up_to(flights, number)) {
        if (!ga_thread_wait_until(&flights->changed, &flights->lock, deadline_us))
            return !is_walking_up_to(flights, number);
    }
    return true;
}

/* With the lock held. Cancels those that outlast the deadline. A later capture is no concern of the
 * caller's. */
static void await_walks(struct ga_flights *flights, uint64_t deadline_us, enum ga_cancel reason) {
    uint64_t latest = flights->departures;
    if (await_walks_up_to(flights, latest, deadline_us))
        return;
    for (struct ga_flight *flight = flights->walking; flight; flight = flight->next) {
        if (flight->number <= latest)
            atomic_store(&flight->snapshot.job.walk.cancelled, reason);
    }
    await_walks_up_to(flights, latest, ga_clock_us() + CANCEL_WAIT_US);
}

void ga_flights_await_names(struct ga_flights *flights) {
    pthread_mutex_lock(&flights->lock);
    await_walks(flights, ga_clock_us() + UNLOAD_WAIT_US, GA_CANCEL_UNLOAD);
    pthread_mutex_unlock(&flights->lock);
}

/* With the lock held. Whoever waits for this process must find its executable free. */
static void release_converters(struct ga_flights *flights) {
    uint64_t deadline_us = ga_clock_us() + RELEASE_WAIT_US;
    do {
        for (struct ga_flight *flight = flights->converting; flight; flight = flight->next)
            ga_snapshot_release(&flight->snapshot);
    } while (flights->converting != NULL &&
             ga_thread_wait_until(&flights->changed, &flights->lock, deadline_us));
}

void ga_flights_await_exit(struct ga_flights *flights, uint64_t wait_us) {
    uint64_t deadline_us = ga_clock_us() + wait_us;
    pthread_mutex_lock(&flights->lock);
    await_walks(flights, deadline_us, GA_CANCEL_EXIT);
    /* Orphans finish by themselves, but the end of PID 1 kills every process of its namespace. A
     * container's init ends with its child, and systemd clears a service's cgroup. `run` waits. */
    bool ends_all = getpid() == 1 || (getppid() == 1 && flights->site->journal.path == NULL);
    /* Without a clone it takes a thread of this process to start the converter. */
    bool must_wait = ends_all || (flights->told & 1U << GA_SKIP_CLONE);
    while (must_wait && flights->count > 0 &&
           ga_thread_wait_until(&flights->changed, &flights->lock, deadline_us))
        continue;
    bool cut_short = must_wait && flights->count > flights->censuses;
    release_converters(flights);
    pthread_mutex_unlock(&flights->lock);
    if (cut_short)
        ga_journal_problem(&flights->site->journal,
                           "the process is exiting before its capture is a dump; raise "
                           "GENAWARE_EXIT_WAIT. A spool "
                           "that is whole stays in %s for `genaware import`",
                           flights->site->output.folder);
}

void ga_flights_await_all(struct ga_flights *flights) {
    pthread_mutex_lock(&flights->lock);
    while (flights->count > 0)
        pthread_cond_wait(&flights->changed, &flights->lock);
    pthread_mutex_unlock(&flights->lock);
}
