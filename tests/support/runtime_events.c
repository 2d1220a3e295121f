#include "support/runtime_events.h"

#include <string.h>

/* Fields that the adapter has no use for are not zero, so that a wrong offset shows. */
#define FILLER 0x5B

static void put(struct ga_event *event, uint64_t value, size_t size) {
    memcpy(event->bytes + event->length, &value, size);
    event->length += size;
}

static void fill(struct ga_event *event, size_t size) {
    memset(event->bytes + event->length, FILLER, size);
    event->length += size;
}

/* A type's id and name. Two bytes in a row are zero before the name's end. */
static void put_type(struct ga_event *event) {
    fill(event, 8);
    put(event, 'A', 2);
    put(event, 0x4E00, 2);
    put(event, 0, 2);
}

struct ga_event ga_event_start(uint32_t number, uint32_t gen, bool background) {
    struct ga_event event = {.id = GA_EVENT_START};
    put(&event, number, 4);
    put(&event, gen, 4);
    put(&event, 4, 4); /* the reason: a large allocation */
    put(&event, background, 4);
    fill(&event, 10);
    return event;
}

struct ga_event ga_event_end(uint32_t number) {
    struct ga_event event = {.id = GA_EVENT_END};
    put(&event, number, 4);
    fill(&event, 6);
    return event;
}

struct ga_event ga_event_mark(uint32_t heap, uint32_t kind, uint64_t bytes) {
    struct ga_event event = {.id = GA_EVENT_MARK};
    put(&event, heap, 4);
    fill(&event, 2);
    put(&event, kind, 4);
    put(&event, bytes, 8);
    return event;
}

struct ga_event ga_event_global_history(uint32_t heaps) {
    struct ga_event event = {.id = GA_EVENT_GLOBAL_HISTORY};
    fill(&event, 8);
    put(&event, heaps, 4);
    fill(&event, 26);
    return event;
}

struct ga_event ga_event_heap_history(uint32_t heap, uint64_t survivors) {
    struct ga_event event = {.id = GA_EVENT_HEAP_HISTORY};
    fill(&event, 2 + 6 * 8 + 5 * 4);
    put(&event, heap, 4);
    fill(&event, 8);
    put(&event, 5, 4);
    for (uint64_t gen = 0; gen < 5; gen++) {
        for (uint64_t unit = 1000; unit >= 100; unit /= 10) {
            put(&event, unit * (gen + 1) + 30, 8);
            put(&event, 10, 8); /* these two are free space */
            put(&event, 20, 8);
        }
        fill(&event, 8);
        put(&event, survivors / 4, 8); /* pinned */
        put(&event, survivors - survivors / 4, 8);
        fill(&event, 8);
    }
    return event;
}

struct ga_event ga_event_tick(uint64_t address, uint64_t size, uint64_t amount) {
    struct ga_event event = {.id = GA_EVENT_TICK};
    fill(&event, 10);
    put(&event, amount, 8);
    put_type(&event);
    fill(&event, 4);
    put(&event, address, 8);
    put(&event, size, 8);
    return event;
}

struct ga_event ga_event_allocation(uint64_t address, uint64_t size) {
    struct ga_event event = {.id = GA_EVENT_ALLOCATION};
    fill(&event, 6);
    put_type(&event);
    put(&event, address, 8);
    put(&event, size, 8);
    fill(&event, 8);
    return event;
}

struct ga_event ga_event_wait_start(uint64_t owner) {
    struct ga_event event = {.id = GA_EVENT_WAIT_START};
    fill(&event, 19);
    put(&event, owner, 8);
    return event;
}

struct ga_event ga_event_wait_end(double nanoseconds) {
    struct ga_event event = {.id = GA_EVENT_WAIT_END};
    uint64_t bits;
    memcpy(&bits, &nanoseconds, sizeof bits);
    fill(&event, 3);
    put(&event, bits, 8);
    return event;
}
