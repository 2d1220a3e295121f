#include "capture/history/history_writer.h"

#include "base/clock.h"
#include "capture/process.h"

#define REST_US 100000
#define READING_US 1000000
#define RSS_STEP 1000000
#define BATCH 256

/* Called with the lock held, and lets go of it around each write. A write that fails is not
 * reported: a capture on that disk will say what is wrong with it. */
static void write_changes(struct ga_scribe *scribe) {
    struct ga_summary summary = *scribe->summary;
    uint64_t end = scribe->log->count;
    scribe->dirty = false;
    do {
        struct ga_collection batch[BATCH];
        uint64_t first = ga_log_first(scribe->log);
        uint64_t position = scribe->written > first ? scribe->written : first;
        size_t count = 0;
        for (; count < BATCH && position + count < end; count++)
            batch[count] = *ga_log_at(scribe->log, position + count);
        scribe->written = position + count;
        bool last = scribe->written >= end;
        pthread_mutex_unlock(scribe->lock);
        ga_history_write_collections(scribe->fd, position, batch, count);
        if (last)
            ga_history_write_summary(scribe->fd, &summary);
        pthread_mutex_lock(scribe->lock);
    } while (scribe->written < end);
}

/* Called with the lock held, and lets go of it to read. */
static void read_size(struct ga_scribe *scribe) {
    pthread_mutex_unlock(scribe->lock);
    uint64_t rss = ga_process_rss();
    uint64_t gc_cpu_us = scribe->collector_cpu_us ? scribe->collector_cpu_us() : GA_UNKNOWN;
    pthread_mutex_lock(scribe->lock);
    scribe->reading.rss_bytes = rss;
    scribe->reading.gc_cpu_us = gc_cpu_us;
}

/* Native memory can grow for hours with no collection to record it. */
static void take_reading(struct ga_scribe *scribe) {
    read_size(scribe);
    uint64_t rss = scribe->reading.rss_bytes;
    uint64_t change =
        rss > scribe->logged_rss ? rss - scribe->logged_rss : scribe->logged_rss - rss;
    if (rss == GA_UNKNOWN || scribe->dirty || change < RSS_STEP + rss / 100)
        return;
    scribe->reading.time_us = ga_clock_us() - scribe->started_us;
    ga_log_add(scribe->log, &scribe->reading);
    scribe->logged_rss = rss;
    scribe->dirty = true;
}

static void *run(void *argument) {
    struct ga_scribe *scribe = argument;
    pthread_setname_np(pthread_self(), "genaware-log");
    pthread_mutex_lock(scribe->lock);
    while (scribe->dirty || !scribe->stopping) {
        if (!scribe->dirty) {
            scribe->resting = false;
            if (!ga_thread_wait_until(&scribe->wake, scribe->lock, ga_clock_us() + READING_US))
                take_reading(scribe);
            continue;
        }
        scribe->resting = true;
        write_changes(scribe);
        read_size(scribe);
        if (!scribe->stopping)
            ga_thread_wait_until(&scribe->wake, scribe->lock, ga_clock_us() + REST_US);
    }
    scribe->stopped = true;
    pthread_cond_broadcast(&scribe->wake);
    pthread_mutex_unlock(scribe->lock);
    return NULL;
}

bool ga_scribe_start(struct ga_scribe *scribe) {
    scribe->reading = ga_collection_unknown();
    scribe->reading.number = 0;
    scribe->reading.rss_bytes = ga_process_rss();
    scribe->dirty = true;
    ga_thread_init_condition(&scribe->wake);
    return ga_thread_start(&scribe->thread, run, scribe);
}

void ga_scribe_add(struct ga_scribe *scribe, const struct ga_collection *collection) {
    ga_log_add(scribe->log, collection);
    scribe->logged_rss = collection->rss_bytes;
    if (collection->number > scribe->reading.number)
        scribe->reading.number = collection->number;
    if (collection->heap_bytes != GA_UNKNOWN)
        scribe->reading.heap_bytes = collection->heap_bytes;
    scribe->dirty = true;
    if (!scribe->resting)
        pthread_cond_broadcast(&scribe->wake);
}

bool ga_scribe_stop(struct ga_scribe *scribe, uint64_t deadline_us) {
    scribe->stopping = true;
    scribe->dirty = true;
    pthread_cond_broadcast(&scribe->wake);
    while (!scribe->stopped) {
        if (!ga_thread_wait_until(&scribe->wake, scribe->lock, deadline_us) && !scribe->stopped)
            return false;
    }
    pthread_join(scribe->thread, NULL);
    return true;
}
