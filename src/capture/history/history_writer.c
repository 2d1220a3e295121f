#include "capture/history/history_writer.h"

#include "base/clock.h"
#include "capture/process.h"

#include <sys/stat.h>

#define REST_US 100000
#define READING_US 1000000
#define RSS_STEP 1000000
#define BATCH 256

/* Called with the lock held, and lets go of it around each write. A write that fails is not
 * reported: a capture on that disk will say what is wrong with it. */
static void write_changes(struct ga_history_writer *writer) {
    struct ga_summary summary = *writer->summary;
    uint64_t end = writer->log->count;
    writer->dirty = false;
    do {
        struct ga_collection batch[BATCH];
        uint64_t first = ga_log_first(writer->log);
        uint64_t position = writer->written > first ? writer->written : first;
        size_t count = 0;
        for (; count < BATCH && position + count < end; count++)
            batch[count] = *ga_log_at(writer->log, position + count);
        writer->written = position + count;
        bool last = writer->written >= end;
        pthread_mutex_unlock(writer->lock);
        ga_history_write_collections(writer->fd, position, batch, count);
        if (last)
            ga_history_write_summary(writer->fd, &summary);
        pthread_mutex_lock(writer->lock);
    } while (writer->written < end);
}

/* Called with the lock held, and lets go of it to read. The file's time tells that the process is
 * alive, also to a reader in another container, who cannot see its pid. */
static void read_size(struct ga_history_writer *writer) {
    pthread_mutex_unlock(writer->lock);
    futimens(writer->fd, NULL);
    uint64_t rss = ga_process_rss();
    uint64_t gc_cpu_us = writer->collector_cpu_us ? writer->collector_cpu_us() : GA_UNKNOWN;
    pthread_mutex_lock(writer->lock);
    writer->reading.rss_bytes = rss;
    writer->reading.gc_cpu_us = gc_cpu_us;
}

/* Native memory can grow for hours with no collection to record it. */
static void take_reading(struct ga_history_writer *writer) {
    read_size(writer);
    uint64_t rss = writer->reading.rss_bytes;
    uint64_t change =
        rss > writer->logged_rss ? rss - writer->logged_rss : writer->logged_rss - rss;
    if (rss == GA_UNKNOWN || writer->dirty || change < RSS_STEP + rss / 100)
        return;
    writer->reading.time_us = ga_clock_us() - writer->started_us;
    ga_log_add(writer->log, &writer->reading);
    writer->logged_rss = rss;
    writer->dirty = true;
}

static void *run(void *argument) {
    struct ga_history_writer *writer = argument;
    pthread_setname_np(pthread_self(), "genaware-log");
    pthread_mutex_lock(writer->lock);
    while (writer->dirty || !writer->stopping) {
        if (!writer->dirty) {
            writer->resting = false;
            if (!ga_thread_wait_until(&writer->wake, writer->lock, ga_clock_us() + READING_US))
                take_reading(writer);
            continue;
        }
        writer->resting = true;
        write_changes(writer);
        read_size(writer);
        if (!writer->stopping)
            ga_thread_wait_until(&writer->wake, writer->lock, ga_clock_us() + REST_US);
    }
    writer->stopped = true;
    pthread_cond_broadcast(&writer->wake);
    pthread_mutex_unlock(writer->lock);
    return NULL;
}

bool ga_history_writer_start(struct ga_history_writer *writer) {
    writer->reading = ga_collection_unknown();
    writer->reading.number = 0;
    writer->reading.rss_bytes = ga_process_rss();
    writer->dirty = true;
    ga_thread_init_condition(&writer->wake);
    return ga_thread_start(&writer->thread, run, writer);
}

void ga_history_writer_add(struct ga_history_writer *writer,
                           const struct ga_collection *collection) {
    ga_log_add(writer->log, collection);
    writer->logged_rss = collection->rss_bytes;
    if (collection->number > writer->reading.number)
        writer->reading.number = collection->number;
    if (collection->heap_bytes != GA_UNKNOWN)
        writer->reading.heap_bytes = collection->heap_bytes;
    writer->dirty = true;
    if (!writer->resting)
        pthread_cond_broadcast(&writer->wake);
}

bool ga_history_writer_stop(struct ga_history_writer *writer, uint64_t deadline_us) {
    writer->stopping = true;
    writer->dirty = true;
    pthread_cond_broadcast(&writer->wake);
    while (!writer->stopped) {
        if (!ga_thread_wait_until(&writer->wake, writer->lock, deadline_us) && !writer->stopped)
            return false;
    }
    pthread_join(writer->thread, NULL);
    return true;
}
