#include "verdict/parallel.h"

#include "base/numbers.h"
#include "capture/thread.h"

#include <sched.h>
#include <stdatomic.h>

#define MOST_THREADS 4
/* A sidecar, which has a few, stays on one thread. */
#define LEAST_FOR_A_THREAD 8

struct loop {
    size_t count;
    bool (*work)(size_t index, void *context);
    void *context;
    atomic_size_t next;
    atomic_bool failed;
};

static void *run(void *argument) {
    struct loop *loop = argument;
    for (size_t index; (index = loop->next++) < loop->count;) {
        if (!loop->work(index, loop->context))
            loop->failed = true;
    }
    return NULL;
}

bool ga_parallel_for(size_t count, bool (*work)(size_t index, void *context), void *context) {
    struct loop loop = {.count = count, .work = work, .context = context};
    size_t wanted = ga_least(count / LEAST_FOR_A_THREAD, MOST_THREADS);
    cpu_set_t cores;
    if (wanted > 1 && sched_getaffinity(0, sizeof cores, &cores) == 0)
        wanted = ga_least(wanted, (uint64_t)CPU_COUNT(&cores));
    pthread_t others[MOST_THREADS - 1];
    size_t started = 0;
    while (started + 1 < wanted && ga_thread_start(&others[started], run, &loop))
        started++;
    run(&loop);
    while (started > 0)
        pthread_join(others[--started], NULL);
    return !loop.failed;
}
