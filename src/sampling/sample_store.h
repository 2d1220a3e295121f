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

#define GA_LEDGER_RECENT 4096

/* What the ledger needs of a runtime. */
struct ga_ledger_host {
    void *context;
    /* Writes the text of a frame or of a type, as spool/profile.h describes it. */
    void (*name)(void *context, uint64_t id, bool is_type, char text[GA_STACK_TEXT_MAX]);
    bool (*is_alive)(void *context, uint64_t handle);
    void (*release)(void *context, uint64_t handle);
};

struct ga_ledger_key {
    ga_node_id node;
    uint32_t kind;
    ga_text_id thread;
    ga_text_id label;
    ga_text_id detail;
    ga_text_id note;
};

struct ga_ledger_sum {
    struct ga_ledger_key key;
    double value;
    double count;
    uint64_t samples;
};

struct ga_ledger_object {
    struct ga_ledger_key key;
    float value;
    float count;
    uint64_t handle;
    uint64_t collections; /* that had finished when it was made */
    uint64_t time_us;
};

struct ga_ledger_recent {
    struct ga_ledger_sum sum;
    uint64_t time_us; /* 0 in an empty one */
};

struct ga_ledger {
    struct ga_ledger_host host;
    struct ga_stacks stacks;
    struct ga_set sums;
    struct ga_map frame_texts; /* a cache, by the runtime's id */
    struct ga_loss lost[GA_SAMPLE_KIND_COUNT];
    struct ga_loss trimmed[GA_SAMPLE_KIND_COUNT];

    struct ga_pages objects; /* struct ga_ledger_object */
    uint32_t object_count;
    _Atomic double follow_chance; /* for new samples; this one may be read without the lock */
    _Atomic uint64_t random;

    struct ga_ledger_recent recent[GA_LEDGER_RECENT];
    uint64_t recent_count;
};

/* The ledger must be zeroed, and be freed even after a failure. */
bool ga_ledger_create(struct ga_ledger *ledger, struct ga_ledger_host host, uint32_t stack_budget,
                      uint32_t object_budget);

/* It takes over the samples' handles. */
void ga_ledger_add(struct ga_ledger *ledger, const struct ga_sample *sample);
void ga_ledger_add_batch(struct ga_ledger *ledger, const struct ga_batch *batch);

/* Adding does this when it has to. */
void ga_ledger_trim(struct ga_ledger *ledger);

/* Lets go of the objects that have died. */
void ga_ledger_sweep_objects(struct ga_ledger *ledger);

/* For when the runtime may use its ids again, for other methods. */
void ga_ledger_forget_ids(struct ga_ledger *ledger);

/* Starts the sums anew, for the next interval. */
void ga_ledger_reset(struct ga_ledger *ledger);

void ga_ledger_free(struct ga_ledger *ledger);

static inline struct ga_ledger_object *ga_ledger_objects(const struct ga_ledger *ledger) {
    return ledger->objects.bytes;
}

#endif
