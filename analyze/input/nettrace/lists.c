#include "input/nettrace/lists.h"

/* No region of a heap fits into a gap of this size. */
#define USUAL_GAP 4096

static uint64_t end_of_edges(const struct ga_walk_lists *lists) {
    if (lists->edges.count == 0)
        return 0;
    const struct ga_edge_run *last = &lists->edges.items[lists->edges.count - 1];
    return last->first + last->count;
}

/* Every event but a walk's last is full, so the size of a lost one is known from its neighbour. */
static bool list_edges(const struct ga_trace *trace, const struct ga_traced_walk *walk,
                       struct ga_walk_lists *lists) {
    uint64_t next_index = 0;
    uint64_t full = 0;
    for (size_t i = walk->first; i < walk->end; i++) {
        const struct ga_event *event = &trace->events.items[i];
        struct ga_bulk bulk = ga_trace_bulk(trace, event);
        if (event->id != GA_EVENT_EDGES || bulk.count == 0 || bulk.index < next_index)
            continue;
        full = bulk.count > full ? bulk.count : full;
        struct ga_edge_run run = {
            bulk.items, end_of_edges(lists) + (bulk.index - next_index) * full, bulk.count};
        lists->is_uneven |= bulk.index != next_index;
        lists->edge_count += bulk.count;
        next_index = (uint64_t)bulk.index + 1;
        if (!ga_array_push(&lists->edges, run))
            return false;
    }
    /* The last event alone does not tell how large the others were. */
    if (lists->edges.count == 1 && next_index > 1)
        lists->edges.count = 0;
    return true;
}

/* Adds the nodes' edges to *position. */
static bool add_runs(const struct ga_trace *trace, struct ga_bulk bulk, uint64_t largest_gap,
                     uint64_t *position, struct ga_walk_lists *lists) {
    size_t item_size = ga_trace_item_size(trace, GA_EVENT_NODES);
    uint64_t edge = *position;
    for (uint32_t i = 0; i < bulk.count;) {
        struct ga_node_run run = {.nodes = bulk.items + i * item_size, .first_edge = edge};
        run.start = ga_walk_word(run.nodes, trace->pointer_size);
        for (uint64_t end = run.start; i < bulk.count; i++, run.count++) {
            struct ga_node node = ga_walk_node(bulk.items + i * item_size, trace->pointer_size);
            if (node.address - end > largest_gap)
                break;
            end = node.address + node.size;
            run.last = node.address;
            edge += node.edge_count;
        }
        if (!ga_array_push(&lists->nodes, run))
            return false;
    }
    *position = edge;
    return true;
}

/* Only a list's last event is not full. Sequence numbers cannot tell: they show a loss late. */
static bool has_last_event(const struct ga_trace *trace, const struct ga_traced_walk *walk,
                           enum ga_event_id id) {
    uint32_t full = 0;
    uint32_t last = 0;
    for (size_t i = walk->first; i < walk->end; i++) {
        if (trace->events.items[i].id != id)
            continue;
        last = ga_trace_bulk(trace, &trace->events.items[i]).count;
        full = last > full ? last : full;
    }
    return last < full;
}

/* The runs from `first_gap` on follow a loss, and those from `last_gap` on the last one. */
static void count_back(struct ga_walk_lists *lists, size_t first_gap, size_t last_gap,
                       uint64_t announced, bool has_end) {
    for (size_t i = first_gap; i < lists->nodes.count; i++) {
        struct ga_node_run *run = &lists->nodes.items[i];
        run->first_edge = i >= last_gap && has_end
                              ? run->first_edge + (end_of_edges(lists) - announced)
                              : GA_EDGES_UNKNOWN;
    }
}

static int compare_runs(const void *a, const void *b) {
    return GA_ORDER(((const struct ga_node_run *)a)->start, ((const struct ga_node_run *)b)->start);
}

static bool list_nodes(const struct ga_trace *trace, const struct ga_traced_walk *walk,
                       uint64_t largest_gap, struct ga_walk_lists *lists) {
    uint64_t next_index = 0;
    uint64_t announced = 0;
    size_t first_gap = SIZE_MAX;
    size_t last_gap = SIZE_MAX;
    lists->nodes.count = 0;
    for (size_t i = walk->first; i < walk->end; i++) {
        if (trace->events.items[i].id != GA_EVENT_NODES)
            continue;
        struct ga_bulk bulk = ga_trace_bulk(trace, &trace->events.items[i]);
        if (bulk.index != next_index) {
            last_gap = lists->nodes.count;
            first_gap = first_gap < last_gap ? first_gap : last_gap;
        }
        next_index = (uint64_t)bulk.index + 1;
        if (!add_runs(trace, bulk, largest_gap, &announced, lists))
            return false;
    }
    lists->is_uneven |= first_gap != SIZE_MAX || announced != end_of_edges(lists);
    bool has_end = has_last_event(trace, walk, GA_EVENT_NODES) &&
                   has_last_event(trace, walk, GA_EVENT_EDGES) && end_of_edges(lists) >= announced;
    count_back(lists, first_gap, last_gap, announced, has_end);
    ga_array_sort(&lists->nodes, compare_runs);
    return true;
}

static bool runs_interleave(const struct ga_walk_lists *lists) {
    for (size_t i = 1; i < lists->nodes.count; i++) {
        if (lists->nodes.items[i].start < lists->nodes.items[i - 1].last)
            return true;
    }
    return false;
}

bool ga_walk_lists_make(const struct ga_trace *trace, const struct ga_traced_walk *walk,
                        struct ga_walk_lists *lists) {
    return list_edges(trace, walk, lists) && list_nodes(trace, walk, USUAL_GAP, lists) &&
           (!runs_interleave(lists) || list_nodes(trace, walk, 0, lists));
}

void ga_walk_lists_free(struct ga_walk_lists *lists) {
    ga_array_free(&lists->nodes);
    ga_array_free(&lists->edges);
    *lists = (struct ga_walk_lists){0};
}
