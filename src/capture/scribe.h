/* Writes the history file from a thread of its own, so that a slow disk never lengthens a pause. */
#ifndef GA_CAPTURE_SCRIBE_H
#define GA_CAPTURE_SCRIBE_H

#include "capture/log.h"
#include "capture/thread.h"

/* The log and the summary belong to the owner of `lock`, who holds it to change them. */
struct ga_scribe {
    pthread_mutex_t *lock;
    const struct ga_log *log;
    const struct ga_summary *summary;
    int fd;

    pthread_t thread;
    pthread_cond_t wake;
    uint64_t written; /* the log's position */
    bool dirty;
    bool resting; /* between writes, when a change need not wake it */
    bool stopping;
    bool stopped;
};

/* The first four members must be set. On failure errno says why. */
bool ga_scribe_start(struct ga_scribe *scribe);

/* With the lock held: the change reaches the file within 100 ms. */
void ga_scribe_note_change(struct ga_scribe *scribe);

/* With the lock held: writes what is left and ends the thread. False if that took past the
 * deadline, and then the thread still uses the scribe. */
bool ga_scribe_stop(struct ga_scribe *scribe, uint64_t deadline_us);

#endif
