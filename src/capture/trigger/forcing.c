#include "capture/trigger/forcing.h"

#include "base/clock.h"
#include "capture/thread.h"

#define SHORTEST_POLL_US 1000
#define LONGEST_POLL_US 500000
#define POLLS_IN_AGE 1000

static void *run(void *argument) {
    struct ga_forcing *forcing = argument;
    pthread_detach(pthread_self());
    pthread_setname_np(pthread_self(), "genaware-gc");
    uint64_t started_us = ga_clock_us();
    pthread_mutex_lock(&forcing->lock);
    while (!forcing->stopping) {
        uint64_t now_us = ga_clock_us();
        uint64_t rest_us = SHORTEST_POLL_US + (now_us - started_us) / POLLS_IN_AGE;
        if (ga_thread_wait_until(&forcing->changed, &forcing->lock,
                                 now_us +
                                     (rest_us < LONGEST_POLL_US ? rest_us : LONGEST_POLL_US)) ||
            forcing->stopping)
            continue;
        pthread_mutex_unlock(&forcing->lock);
        if (forcing->is_wanted(forcing->context))
            forcing->runtime->collect(forcing->runtime->context);
        pthread_mutex_lock(&forcing->lock);
    }
    forcing->stopped = true;
    pthread_cond_broadcast(&forcing->changed);
    pthread_mutex_unlock(&forcing->lock);
    return NULL;
}

bool ga_forcing_start(struct ga_forcing *forcing) {
    pthread_mutex_init(&forcing->lock, NULL);
    ga_thread_init_condition(&forcing->changed);
    forcing->started = ga_thread_start(&forcing->thread, run, forcing);
    return forcing->started;
}

bool ga_forcing_stop(struct ga_forcing *forcing, uint64_t deadline_us) {
    if (!forcing->started)
        return true;
    pthread_mutex_lock(&forcing->lock);
    forcing->stopping = true;
    pthread_cond_broadcast(&forcing->changed);
    while (!forcing->stopped &&
           ga_thread_wait_until(&forcing->changed, &forcing->lock, deadline_us))
        continue;
    bool stopped = forcing->stopped;
    pthread_mutex_unlock(&forcing->lock);
    return stopped;
}
