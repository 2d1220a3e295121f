/* For GENAWARE_COLLECT: a thread that forces a collection whenever it is told that one is wanted.
 */
#ifndef GA_CAPTURE_TRIGGER_FORCING_H
#define GA_CAPTURE_TRIGGER_FORCING_H

#include "capture/runtime.h"

#include <pthread.h>

struct ga_forcing {
    const struct ga_runtime *runtime;
    /* Called on the thread, every few milliseconds at first and less often later. */
    bool (*is_wanted)(void *context);
    void *context;

    bool started;
    pthread_t thread;
    pthread_mutex_t lock;
    pthread_cond_t changed;
    bool stopping;
    bool stopped;
};

/* The first three members must be set. On failure errno says why. */
bool ga_forcing_start(struct ga_forcing *forcing);

/* Ends the thread, if there is one. False if that took past the deadline, and then the thread still
 * uses the struct. */
bool ga_forcing_stop(struct ga_forcing *forcing, uint64_t deadline_us);

#endif
