#include "capture/scribe.h"

#include "base/clock.h"

#define REST_US 100000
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

static void *run(void *argument) {
    struct ga_scribe *scribe = argument;
    pthread_setname_np(pthread_self(), "genaware-log");
    pthread_mutex_lock(scribe->lock);
    while (scribe->dirty || !scribe->stopping) {
        if (!scribe->dirty) {
            scribe->resting = false;
            pthread_cond_wait(&scribe->wake, scribe->lock);
            continue;
        }
        scribe->resting = true;
        write_changes(scribe);
        if (!scribe->stopping)
            ga_thread_wait_until(&scribe->wake, scribe->lock, ga_clock_us() + REST_US);
    }
    scribe->stopped = true;
    pthread_cond_broadcast(&scribe->wake);
    pthread_mutex_unlock(scribe->lock);
    return NULL;
}

bool ga_scribe_start(struct ga_scribe *scribe) {
    ga_thread_init_condition(&scribe->wake);
    return ga_thread_start(&scribe->thread, run, scribe);
}

void ga_scribe_note_change(struct ga_scribe *scribe) {
    scribe->dirty = true;
    if (!scribe->resting)
        pthread_cond_broadcast(&scribe->wake);
}

bool ga_scribe_stop(struct ga_scribe *scribe, uint64_t deadline_us) {
    scribe->stopping = true;
    pthread_cond_broadcast(&scribe->wake);
    while (!scribe->stopped) {
        if (!ga_thread_wait_until(&scribe->wake, scribe->lock, deadline_us) && !scribe->stopped)
            return false;
    }
    pthread_join(scribe->thread, NULL);
    return true;
}
