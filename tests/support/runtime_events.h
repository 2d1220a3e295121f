/* Builds the payloads of the runtime's events, as its ClrEtwAll.man lays them out. */
#ifndef GA_SUPPORT_RUNTIME_EVENTS_H
#define GA_SUPPORT_RUNTIME_EVENTS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum ga_event_id {
    GA_EVENT_START = 1,
    GA_EVENT_END = 2,
    GA_EVENT_TICK = 10,
    GA_EVENT_WAIT_START = 81,
    GA_EVENT_WAIT_END = 91,
    GA_EVENT_MARK = 202,
    GA_EVENT_HEAP_HISTORY = 204,
    GA_EVENT_GLOBAL_HISTORY = 205,
    GA_EVENT_ALLOCATION = 303
};

struct ga_event {
    enum ga_event_id id;
    size_t length;
    uint8_t bytes[512];
};

struct ga_event ga_event_start(uint32_t number, uint32_t gen, bool background);
struct ga_event ga_event_end(uint32_t number);
struct ga_event ga_event_mark(uint32_t heap, uint32_t kind, uint64_t bytes);
struct ga_event ga_event_global_history(uint32_t heaps);

/* In generation g, from 0 to 4, objects take 1,000 * (g + 1) bytes before and 100 * (g + 1) after.
 * So many bytes survive in each. */
struct ga_event ga_event_heap_history(uint32_t heap, uint64_t survivors);

struct ga_event ga_event_tick(uint64_t address, uint64_t size, uint64_t amount);
struct ga_event ga_event_allocation(uint64_t address, uint64_t size);
struct ga_event ga_event_wait_start(uint64_t owner);
struct ga_event ga_event_wait_end(double nanoseconds);

#endif
