#include "capture/thread.h"

#include "base/clock.h"

#include <errno.h>
#include <signal.h>

#define STACK_SIZE ((size_t)1024 * 1024)

bool ga_thread_start(pthread_t *thread, void *(*function)(void *), void *argument) {
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_SIZE);
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    int failure = pthread_create(thread, &attributes, function, argument);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    pthread_attr_destroy(&attributes);
    errno = failure;
    return failure == 0;
}

void ga_thread_init_condition(pthread_cond_t *condition) {
    pthread_condattr_t attributes;
    pthread_condattr_init(&attributes);
    pthread_condattr_setclock(&attributes, CLOCK_MONOTONIC);
    pthread_cond_init(condition, &attributes);
    pthread_condattr_destroy(&attributes);
}

bool ga_thread_wait_until(pthread_cond_t *condition, pthread_mutex_t *lock, uint64_t deadline_us) {
    struct timespec deadline = ga_clock_timespec(deadline_us);
    return pthread_cond_timedwait(condition, lock, &deadline) != ETIMEDOUT;
}
