/* All that has been sampled, within a fixed budget: sums by stack, the sampled objects that are
 * still alive, and the latest samples. The caller provides the locking.
 *
 * When the budget is used up, the lighter half of the stacks is trimmed, and their weight is kept
 * as one sum. Ids never change, room is made before a sample is entered and not in the middle of
 * it, and whatever holds an id is either marked or forgotten. So no sample ever resolves to another
 * stack. */
#ifndef GA_SAMPLING_SAMPLE_STORE_H
#define GA_SAMPLING_SAMPLE_STORE_H

#include "sampling/queue.h"
#include "sampling/stacks.h"

#include <stdatomic.h>

#define GA_SAMPLE_STORE_RECENT 4096

/* What the sample store needs of a runtime. */
struct ga_sample_store_host {
    void *context;
    /* Writes the text of a frame or of a type, as spool/profile.h describes it. */
    void (*name)(void *context, uint64_t id, bool is_type, char text[GA_STACK_TEXT_MAX]);
    bool (*is_alive)(void *context, uint64_t handle);
    void (*release)(void *context, uint64_t handle);
    struct ga_code_place (*locate)(void *context, const struct ga_sample *sample);
};

struct ga_sample_store_key {
    ga_node_id node;
    uint32_t kind;
    ga_text_id thread;
    ga_text_id label;
    ga_text_id detail;
    ga_text_id note;
};

struct ga_sample_store_sum {
    struct ga_sample_store_key key;
    double value;
    double count;
    uint64_t samples;
};

struct ga_sample_store_object {
    struct ga_sample_store_key key;
    float value;
    float count;
    uint64_t handle;
    uint64_t collections; /* that had finished when it was made */
    uint64_t time_us;
    struct ga_code_place place;
};

struct ga_sample_store_recent {
    struct ga_sample_store_sum sum;
    uint64_t time_us; /* 0 in an empty one */
};

struct ga_sample_store {
    struct ga_sample_store_host host;
    struct ga_stacks stacks;
    struct ga_set sums;
    struct ga_map frame_texts; /* a cache, by the runtime's id */
    struct ga_loss lost[GA_SAMPLE_KIND_COUNT];
    struct ga_loss trimmed[GA_SAMPLE_KIND_COUNT];

    struct ga_pages objects; /* struct ga_sample_store_object */
    uint32_t object_count;
    _Atomic double follow_chance; /* for new samples; this one may be read without the lock */
    _Atomic uint64_t random;

    struct ga_sample_store_recent recent[GA_SAMPLE_STORE_RECENT];
    uint64_t recent_count;
};

/* The sample store must be zeroed, and be freed even after a failure. */
bool ga_sample_store_create(struct ga_sample_store *store, struct ga_sample_store_host host,
                            uint32_t stack_budget, uint32_t object_budget);

/* It takes over the samples' handles. */
void ga_sample_store_add(struct ga_sample_store *store, const struct ga_sample *sample);
void ga_sample_store_add_batch(struct ga_sample_store *store, const struct ga_batch *batch);

/* Adding does this when it has to. */
void ga_sample_store_trim(struct ga_sample_store *store);

/* Lets go of the objects that have died. */
void ga_sample_store_sweep_objects(struct ga_sample_store *store);

/* For when the runtime may use its ids again, for other methods. */
void ga_sample_store_forget_ids(struct ga_sample_store *store);

/* Starts the sums anew, for the next interval. */
void ga_sample_store_reset(struct ga_sample_store *store);

void ga_sample_store_free(struct ga_sample_store *store);

static inline struct ga_sample_store_object *
ga_sample_store_objects(const struct ga_sample_store *store) {
    return store->objects.bytes;
}

#endif
