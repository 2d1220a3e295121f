/* The hook's own threads. */
#ifndef GA_CAPTURE_THREAD_H
#define GA_CAPTURE_THREAD_H

#include <pthread.h>
#include <stdbool.h>
#include <stdint.h>

/* Starts a thread that takes none of the application's signals. On failure errno says why. */
bool ga_thread_start(pthread_t *thread, void *(*function)(void *), void *argument);

/* A condition whose deadlines are on ga_clock_us. */
void ga_thread_init_condition(pthread_cond_t *condition);

/* False once the deadline has passed. */
bool ga_thread_wait_until(pthread_cond_t *condition, pthread_mutex_t *lock, uint64_t deadline_us);

#endif
