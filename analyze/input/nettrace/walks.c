#include "input/nettrace/walks.h"

#include "spool/facts.h"

struct finder {
    const struct ga_trace *trace;
    ga_walk_list *walks;
    struct ga_traced_walk walk;
    bool is_open;
    uint32_t node_index; /* of the open walk's last event of nodes */
    /* The blocking collection that is under way, and the index of its first event. */
    uint64_t collection;
    uint64_t gen;
    size_t collection_start;
    size_t free_from; /* the losses before this belong to earlier walks */
};

/* A loss may show only in the thread's next buffer or the next sequence point, well after the walk.
 * So those up to the next collection count too. */
static void count_losses(struct finder *finder, struct ga_traced_walk *walk, size_t from) {
    size_t i = from;
    for (; i < finder->trace->events.count; i++) {
        const struct ga_event *event = &finder->trace->events.items[i];
        if (i >= walk->end && (event->id == GA_EVENT_GC_START || event->id == GA_EVENT_NODES ||
                               event->id == GA_EVENT_ANALYSIS_BEGIN))
            break;
        if (event->id == GA_EVENT_LOSS && event->thread == walk->thread)
            walk->lost_events += event->length;
    }
    finder->free_from = i;
}

static bool close_walk(struct finder *finder, size_t end, bool ended) {
    struct ga_traced_walk *walk = &finder->walk;
    if (!finder->is_open)
        return true;
    finder->is_open = false;
    walk->end = end;
    walk->ended = ended;
    /* A loss just before the first event that is there may have been the start of the walk. */
    size_t from = walk->first - (walk->first > 0);
    if (walk->by_analysis)
        from = walk->first;
    else if (walk->collection != GA_UNKNOWN && finder->collection_start < from)
        from = finder->collection_start;
    count_losses(finder, walk, from > finder->free_from ? from : finder->free_from);
    return (walk->nodes == 0 && !walk->by_analysis) || ga_array_push(finder->walks, *walk);
}

static void open_walk(struct finder *finder, size_t index) {
    finder->is_open = true;
    finder->walk = (struct ga_traced_walk){.first = index,
                                           .thread = finder->trace->events.items[index].thread,
                                           .collection = finder->collection,
                                           .gen = finder->gen};
}

static bool on_contents(struct finder *finder, size_t index) {
    const struct ga_event *event = &finder->trace->events.items[index];
    struct ga_bulk bulk = ga_trace_bulk(finder->trace, event);
    bool starts_over =
        event->id == GA_EVENT_NODES && finder->walk.nodes > 0 && bulk.index <= finder->node_index;
    if (starts_over && !close_walk(finder, index, false))
        return false;
    if (!finder->is_open)
        open_walk(finder, index);
    if (event->id == GA_EVENT_NODES) {
        finder->node_index = bulk.index;
        finder->walk.nodes += bulk.count;
        finder->walk.thread = event->thread;
    }
    return true;
}

static bool on_event(struct finder *finder, size_t index) {
    const struct ga_event *event = &finder->trace->events.items[index];
    struct ga_reader payload = ga_trace_payload(finder->trace, event);
    uint64_t number = ga_reader_fixed(&payload, 4);
    bool ok = true;
    switch (event->id) {
    case GA_EVENT_GC_START:
        ok = close_walk(finder, index, false);
        finder->collection = number;
        finder->gen = ga_reader_fixed(&payload, 4) % (GA_GEN_OLDEST + 1);
        finder->collection_start = index;
        return ok;
    case GA_EVENT_GC_END:
        if (finder->collection != GA_UNKNOWN && number != finder->collection)
            return true;
        ok = close_walk(finder, index, !finder->walk.by_analysis);
        finder->collection = GA_UNKNOWN;
        finder->gen = GA_UNKNOWN;
        return ok;
    case GA_EVENT_ANALYSIS_BEGIN:
        ok = close_walk(finder, index, false);
        open_walk(finder, index);
        finder->walk.by_analysis = true;
        finder->walk.collection = number;
        return ok;
    case GA_EVENT_ANALYSIS_END:
        finder->walk.by_analysis = true;
        finder->walk.collection = number;
        return close_walk(finder, index, true);
    case GA_EVENT_ROOTS:
    case GA_EVENT_DEPENDENTS:
    case GA_EVENT_NODES:
    case GA_EVENT_EDGES:
    case GA_EVENT_STATICS:
        return on_contents(finder, index);
    default:
        return true;
    }
}

bool ga_walks_find(const struct ga_trace *trace, ga_walk_list *walks) {
    struct finder finder = {
        .trace = trace, .walks = walks, .collection = GA_UNKNOWN, .gen = GA_UNKNOWN};
    for (size_t i = 0; i < trace->events.count; i++) {
        if (!on_event(&finder, i))
            return false;
    }
    return close_walk(&finder, trace->events.count, false);
}
