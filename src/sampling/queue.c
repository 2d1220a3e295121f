#include "sampling/queue.h"

#include <string.h>

bool ga_queue_create(struct ga_queue *queue, size_t size) {
    *queue = (struct ga_queue){.lock = PTHREAD_MUTEX_INITIALIZER};
    queue->filling.bytes = ga_pages_extend(&queue->memory, 2 * size);
    return queue->filling.bytes != NULL;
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
    char *first = queue->memory.bytes;
    pthread_mutex_lock(&queue->lock);
    struct ga_batch batch = queue->filling;
    queue->filling =
        (struct ga_batch){.bytes = batch.bytes == first ? first + queue->memory.length / 2 : first};
    pthread_mutex_unlock(&queue->lock);
    return batch;
}

void ga_queue_free(struct ga_queue *queue) {
    ga_pages_free(&queue->memory);
}
