/* Work that runs on another thread, if there is one to spare. */
#ifndef GA_STORE_TASK_H
#define GA_STORE_TASK_H

#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>

/* Zeroed, none is under way. */
struct ga_task {
    void (*run)(void *argument);
    void *argument;
    atomic_int *spare_threads;
    pthread_t thread;
};

/* False if it got no thread: the work is then the caller's to do. NULL stands for none to spare. */
bool ga_task_start(struct ga_task *task, atomic_int *spare_threads, void (*run)(void *argument),
                   void *argument);

/* Waits for it, and meanwhile counts the caller's thread as spare. False if none was under way. */
bool ga_task_finish(struct ga_task *task);

#endif
