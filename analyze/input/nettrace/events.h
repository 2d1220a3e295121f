/* The container of a .nettrace, versions 4 to 6: finds the runtime's events about its heap, and the
 * places where events were lost. */
#ifndef GA_INPUT_NETTRACE_EVENTS_H
#define GA_INPUT_NETTRACE_EVENTS_H

#include "base/array.h"
#include "base/reader.h"
#include "input/common/file.h"

/* More bytes than any heap has. Keeping sizes below it keeps their sums from overflowing. */
#define GA_TRACE_BYTES_LIMIT ((uint64_t)1 << 48)

/* The ids that the provider Microsoft-Windows-DotNETRuntime gives them. */
enum ga_event_id {
    GA_EVENT_GC_START = 1,
    GA_EVENT_GC_END = 2,
    GA_EVENT_RESTARTED = 3,
    GA_EVENT_HEAP_STATS = 4,
    GA_EVENT_SUSPENDED = 8,
    GA_EVENT_SUSPENDING = 9,
    GA_EVENT_TYPES = 15,
    GA_EVENT_ROOTS = 16,
    GA_EVENT_DEPENDENTS = 17,
    GA_EVENT_NODES = 18,
    GA_EVENT_EDGES = 19,
    GA_EVENT_RANGE = 23,
    GA_EVENT_STATICS = 38,
    GA_EVENT_METHOD = 143, /* also stands for the same event of the rundown at a trace's end */
    GA_EVENT_RUNTIME = 187,
    GA_EVENT_MARK = 202,
    GA_EVENT_ANALYSIS_BEGIN = 206,
    GA_EVENT_ANALYSIS_END = 207,
    GA_EVENT_LOSS = 1000 /* ours: `length` events of this thread are missing just before here */
};

struct ga_event {
    uint64_t ticks;
    size_t offset; /* of its payload in the file */
    uint32_t length;
    uint32_t thread; /* numbered from 0 */
    enum ga_event_id id;
    uint32_t pid; /* 0 if the trace does not say */
};

struct ga_trace {
    const struct ga_input_file *file;
    uint64_t pid; /* this and the time may be GA_UNKNOWN */
    uint64_t unix_time_ms;
    uint64_t start_ticks;
    uint64_t ticks_per_second;
    unsigned pointer_size;            /* 4 or 8 */
    GA_ARRAY(struct ga_event) events; /* in the order of time */
    uint64_t all_events;              /* with those of no interest */
    uint64_t lost_events;
    /* Why the reading stopped early, or NULL; ga_reader_truncated for a file that was cut. */
    const char *problem;
    size_t problem_offset;
};

/* Fails only if not even the header can be read, or memory runs out. */
bool ga_trace_read(const struct ga_input_file *file, struct ga_trace *trace,
                   struct ga_error *error);
void ga_trace_free(struct ga_trace *trace);

/* A cursor over an event's payload, whose positions are those of the file. */
static inline struct ga_reader ga_trace_payload(const struct ga_trace *trace,
                                                const struct ga_event *event) {
    size_t length = event->id == GA_EVENT_LOSS ? 0 : event->length;
    return (struct ga_reader){
        .bytes = trace->file->bytes, .length = event->offset + length, .position = event->offset};
}

/* Since the trace began. */
uint64_t ga_trace_microseconds(const struct ga_trace *trace, uint64_t ticks);

/* An event that lists roots, dependent handles, nodes or edges, in items of one size. */
struct ga_bulk {
    uint32_t index; /* counts the events of its kind in a walk */
    uint32_t count; /* of the items that are really there */
    const uint8_t *items;
};

size_t ga_trace_item_size(const struct ga_trace *trace, enum ga_event_id id);
struct ga_bulk ga_trace_bulk(const struct ga_trace *trace, const struct ga_event *event);

#endif
