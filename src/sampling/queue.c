#include "sampling/queue.h"

#include <string.h>
#include <sys/mman.h>

bool ga_queue_create(struct ga_queue *queue, size_t size) {
    *queue = (struct ga_queue){.lock = PTHREAD_MUTEX_INITIALIZER};
    queue->filling.bytes = ga_pages_extend(&queue->memory, 2 * size);
    if (queue->filling.bytes == NULL)
        return false;
    queue->taken.bytes = queue->filling.bytes + size;
    /* Most of it is never touched, and huge pages would make that resident too. */
    (void)madvise(queue->memory.bytes, queue->memory.capacity, MADV_NOHUGEPAGE);
    return true;
}

bool ga_queue_add(struct ga_queue *queue, const struct ga_sample *sample) {
    struct ga_batch *batch = &queue->filling;
    pthread_mutex_lock(&queue->lock);
    bool fits = batch->length + sizeof *sample <= queue->memory.length / 2;
    if (fits) {
        memcpy(batch->bytes + batch->length, sample, ga_sample_size(sample));
        batch->length += ga_sample_size(sample);
    } else {
        batch->lost[sample->kind].samples++;
        batch->lost[sample->kind].value += sample->value;
        batch->lost[sample->kind].count += sample->count;
    }
    pthread_mutex_unlock(&queue->lock);
    return fits;
}

struct ga_batch ga_queue_take(struct ga_queue *queue) {
    struct ga_batch spent = queue->taken;
    if (spent.length > GA_QUEUE_RESIDENT)
        (void)madvise(spent.bytes + GA_QUEUE_RESIDENT, spent.length - GA_QUEUE_RESIDENT,
                      MADV_DONTNEED);
    pthread_mutex_lock(&queue->lock);
    queue->taken = queue->filling;
    queue->filling = (struct ga_batch){.bytes = spent.bytes};
    pthread_mutex_unlock(&queue->lock);
    return queue->taken;
}

void ga_queue_free(struct ga_queue *queue) {
    ga_pages_free(&queue->memory);
}
