/* Writes the history file, and reads the size of the process, on a thread of its own, so that
 * neither lengthens a pause. */
#ifndef GA_CAPTURE_HISTORY_HISTORY_WRITER_H
#define GA_CAPTURE_HISTORY_HISTORY_WRITER_H

#include "capture/history/log.h"
#include "capture/thread.h"

/* The log and the summary belong to the owner of `lock`, who holds it to change them. */
struct ga_history_writer {
    pthread_mutex_t *lock;
    struct ga_log *log;
    const struct ga_summary *summary;
    int fd;
    uint64_t started_us;                /* what time_us counts from */
    uint64_t (*collector_cpu_us)(void); /* may be NULL */

    struct ga_collection reading; /* the latest; the owner keeps the count of assemblies current */
    uint64_t logged_rss;
    pthread_t thread;
    pthread_cond_t wake;
    uint64_t written; /* the log's position */
    bool dirty;
    bool resting; /* between writes, when a change need not wake it */
    bool stopping;
    bool stopped;
};

/* The first six members must be set. On failure errno says why. */
bool ga_history_writer_start(struct ga_history_writer *writer);

/* With the lock held: adds a collection to the log. It and the summary reach the file within 100
 * ms. */
void ga_history_writer_add(struct ga_history_writer *writer,
                           const struct ga_collection *collection);

/* With the lock held: writes what is left and ends the thread. False if that took past the
 * deadline, and then the thread still uses the history writer. */
bool ga_history_writer_stop(struct ga_history_writer *writer, uint64_t deadline_us);

#endif
