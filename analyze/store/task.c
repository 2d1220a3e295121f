#include "store/task.h"

#include "capture/thread.h"

static void *run_task(void *argument) {
    const struct ga_task *task = argument;
    task->run(task->argument);
    ++*task->spare_threads;
    return NULL;
}

bool ga_task_start(struct ga_task *task, atomic_int *spare_threads, void (*run)(void *argument),
                   void *argument) {
    if (spare_threads == NULL)
        return false;
    *task = (struct ga_task){.run = run, .argument = argument, .spare_threads = spare_threads};
    if (--*spare_threads >= 0 && ga_thread_start(&task->thread, run_task, task))
        return true;
    ++*spare_threads;
    *task = (struct ga_task){0};
    return false;
}

bool ga_task_finish(struct ga_task *task) {
    if (task->run == NULL)
        return false;
    ++*task->spare_threads;
    pthread_join(task->thread, NULL);
    --*task->spare_threads;
    *task = (struct ga_task){0};
    return true;
}
