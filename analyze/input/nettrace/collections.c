#include "input/nettrace/collections.h"

#define NO_COLLECTION SIZE_MAX

enum {
    TYPE_BACKGROUND = 1,
    SUSPEND_FOR_GC = 1,
    SUSPEND_FOR_BACKGROUND_GC = 6,
    MARK_STACKS = 0,
    MARK_KINDS = 8,
    MARK_REPEATED = 5 /* counts bytes that the other kinds have counted */
};

struct follower {
    const struct ga_trace *trace;
    struct ga_heap *heap;
    /* Indexes of collections. A blocking one is under way until the application restarts. */
    size_t blocking;
    size_t background;
    size_t ended; /* the one that the next statistics are about */
    uint64_t stack_bytes;
    uint64_t suspending_us; /* GA_UNKNOWN while the application runs */
    uint64_t suspended_us;
    uint32_t suspending_thread;
    bool suspended_for_background;
};

static struct ga_collection *at(const struct follower *follower, size_t index) {
    return index == NO_COLLECTION ? NULL : &follower->heap->collections.items[index];
}

static void on_suspending(struct follower *follower, const struct ga_event *event, uint64_t now) {
    struct ga_reader payload = ga_trace_payload(follower->trace, event);
    uint64_t reason = ga_reader_fixed(&payload, 4);
    if (reason != SUSPEND_FOR_GC && reason != SUSPEND_FOR_BACKGROUND_GC)
        return;
    follower->suspending_us = now;
    follower->suspended_us = now;
    follower->suspending_thread = event->thread;
    follower->suspended_for_background = reason == SUSPEND_FOR_BACKGROUND_GC;
}

static bool on_start(struct follower *follower, struct ga_reader *payload, uint64_t now) {
    struct ga_collection collection = ga_collection_unknown();
    collection.number = ga_reader_fixed(payload, 4);
    collection.gen = ga_reader_fixed(payload, 4);
    collection.reason = ga_reader_fixed(payload, 4);
    collection.background = ga_reader_fixed(payload, 4) == TYPE_BACKGROUND;
    const struct ga_collection *last = at(follower, follower->heap->collections.count - 1);
    if (payload->problem != NULL || collection.gen > GA_GEN_OLDEST ||
        (last != NULL && collection.number <= last->number))
        return true;

    /* The second collection of one suspension is not charged for the first. */
    bool is_first = follower->suspending_us != GA_UNKNOWN &&
                    (last == NULL || last->time_us < follower->suspending_us);
    collection.time_us = is_first ? follower->suspending_us : now;
    if (collection.background) {
        collection.pause_us = is_first ? follower->suspended_us - follower->suspending_us : 0;
        follower->background = follower->heap->collections.count;
    } else {
        follower->blocking = follower->heap->collections.count;
        follower->stack_bytes = 0;
    }
    return ga_array_push(&follower->heap->collections, collection);
}

static void on_mark(struct follower *follower, struct ga_reader *payload) {
    struct ga_collection *collection = at(follower, follower->blocking);
    ga_reader_bytes(payload, 6);
    uint64_t kind = ga_reader_fixed(payload, 4);
    uint64_t bytes = ga_reader_fixed(payload, 6);
    if (collection == NULL || payload->problem || kind >= MARK_KINDS || kind == MARK_REPEATED)
        return;
    if (collection->kept_bytes == GA_UNKNOWN)
        collection->kept_bytes = 0;
    *(kind == MARK_STACKS ? &follower->stack_bytes : &collection->kept_bytes) += bytes;
}

static void on_end(struct follower *follower, struct ga_reader *payload) {
    uint64_t number = ga_reader_fixed(payload, 4);
    const struct ga_collection *blocking = at(follower, follower->blocking);
    const struct ga_collection *background = at(follower, follower->background);
    follower->ended = NO_COLLECTION;
    if (blocking != NULL && blocking->number == number) {
        follower->ended = follower->blocking;
    } else if (background != NULL && background->number == number) {
        follower->ended = follower->background;
        follower->background = NO_COLLECTION;
    }
}

/* Sizes and promoted bytes, for each of gen0 to gen2, the large heap and, later on, the pinned. */
static void on_statistics(struct follower *follower, struct ga_reader *payload) {
    enum {
        BEFORE_PINNED_HEAP = 30
    };
    struct ga_collection *collection = at(follower, follower->ended);
    follower->ended = NO_COLLECTION;
    if (collection == NULL)
        return;
    uint64_t *sizes[] = {&collection->gen_bytes[0], &collection->gen_bytes[1],
                         &collection->gen_bytes[2], &collection->large_bytes,
                         &collection->pinned_bytes};
    collection->heap_bytes = 0;
    collection->promoted_bytes = 0;
    for (size_t gen = 0; gen < GA_COUNT_OF(sizes); gen++) {
        if (sizes[gen] == &collection->pinned_bytes)
            ga_reader_bytes(payload, BEFORE_PINNED_HEAP);
        *sizes[gen] = ga_reader_fixed(payload, 8) % GA_TRACE_BYTES_LIMIT;
        uint64_t promoted = ga_reader_fixed(payload, 8) % GA_TRACE_BYTES_LIMIT;
        collection->heap_bytes += *sizes[gen];
        if (gen < GA_GEN_OLDEST && gen <= collection->gen && !collection->background)
            collection->promoted_bytes += promoted;
    }
    /* A full collection's marks include the old objects. */
    if (collection->background)
        collection->kept_bytes = 0;
    else if (collection->gen == GA_GEN_OLDEST && collection->kept_bytes != GA_UNKNOWN)
        collection->kept_bytes = collection->promoted_bytes > follower->stack_bytes
                                     ? collection->promoted_bytes - follower->stack_bytes
                                     : 0;
}

static void on_restarted(struct follower *follower, uint64_t now) {
    struct ga_collection *blocking = at(follower, follower->blocking);
    struct ga_collection *background = at(follower, follower->background);
    if (blocking != NULL)
        blocking->pause_us = now - blocking->time_us;
    else if (background != NULL && follower->suspended_for_background)
        background->pause_us += now - follower->suspending_us;
    else if (background != NULL && background->time_us >= follower->suspending_us)
        background->pause_us = now - background->time_us;
    follower->blocking = NO_COLLECTION;
    follower->suspending_us = GA_UNKNOWN;
}

bool ga_trace_collections(const struct ga_trace *trace, struct ga_heap *heap) {
    struct follower follower = {.trace = trace,
                                .heap = heap,
                                .blocking = NO_COLLECTION,
                                .background = NO_COLLECTION,
                                .ended = NO_COLLECTION,
                                .suspending_us = GA_UNKNOWN};
    for (size_t i = 0; i < trace->events.count; i++) {
        const struct ga_event *event = &trace->events.items[i];
        struct ga_reader payload = ga_trace_payload(trace, event);
        uint64_t now = ga_trace_microseconds(trace, event->ticks);
        /* A sampling profiler suspends the application too, from a thread of its own. */
        bool is_for_gc =
            follower.suspending_us != GA_UNKNOWN && event->thread == follower.suspending_thread;
        if (event->id == GA_EVENT_GC_START && !on_start(&follower, &payload, now))
            return false;
        if (event->id == GA_EVENT_SUSPENDING)
            on_suspending(&follower, event, now);
        else if (event->id == GA_EVENT_SUSPENDED && is_for_gc)
            follower.suspended_us = now;
        else if (event->id == GA_EVENT_MARK)
            on_mark(&follower, &payload);
        else if (event->id == GA_EVENT_GC_END)
            on_end(&follower, &payload);
        else if (event->id == GA_EVENT_HEAP_STATS)
            on_statistics(&follower, &payload);
        else if (event->id == GA_EVENT_RESTARTED && is_for_gc)
            on_restarted(&follower, now);
    }
    return true;
}
