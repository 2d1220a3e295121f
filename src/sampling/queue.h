/* Carries samples from the threads that take them to the one that names them. Adding one copies it
 * into a buffer that was allocated before, and waits for nothing but another such copy. */
#ifndef GA_SAMPLING_QUEUE_H
#define GA_SAMPLING_QUEUE_H

#include "base/pages.h"
#include "sampling/sample.h"

#include <pthread.h>

struct ga_loss {
    uint64_t samples;
    double value;
    double count;
};

struct ga_batch {
    char *bytes;
    size_t length;
    struct ga_loss lost[GA_SAMPLE_KIND_COUNT]; /* what did not fit */
};

/* What a half keeps of its memory after a burst. */
#define GA_QUEUE_RESIDENT ((size_t)1024 * 1024)

struct ga_queue {
    pthread_mutex_t lock;
    struct ga_pages memory; /* two halves: one fills while the other is read */
    struct ga_batch filling;
    struct ga_batch taken;
};

/* The size is that of one half: whole pages, if it is above GA_QUEUE_RESIDENT. */
bool ga_queue_create(struct ga_queue *queue, size_t size);

/* False if it was full, and then the sample counts as lost. */
bool ga_queue_add(struct ga_queue *queue, const struct ga_sample *sample);

/* All that has been added. It is valid until the next call, so there is one reader at a time. */
struct ga_batch ga_queue_take(struct ga_queue *queue);

void ga_queue_free(struct ga_queue *queue);

#endif
