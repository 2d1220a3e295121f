#include "input/nettrace/objects.h"

#include "input/common/foreign_heap.h"
#include "input/nettrace/lists.h"

/* Most references point this near, where looking at the neighbours beats the index. */
#define NEAR_BYTES 256
#define RECENT_TYPES 256

/* A dependent handle, which counts as a reference from its key to its value. */
struct dependent {
    uint64_t key;
    uint64_t value;
};

/* Objects whose edges follow each other in the trace. */
struct stretch {
    ga_object_id first;
    ga_object_id end;
    uint64_t first_edge; /* or GA_EDGES_UNKNOWN */
};

struct builder {
    const struct ga_trace *trace;
    struct ga_heap *heap;
    struct ga_walk_gaps *gaps;
    struct ga_walk_lists lists;
    GA_ARRAY(struct stretch) stretches;
    GA_ARRAY(struct dependent) dependents; /* by key */
    ga_field_id dependent_field;
    size_t next_dependent;
    struct ga_map_entry recent_types[RECENT_TYPES];
    /* References whose targets are not looked up yet. */
    ga_ref_id waiting[GA_ADDRESSES_BATCH];
    uint64_t targets[GA_ADDRESSES_BATCH];
    size_t target_count;
};

static int compare_dependents(const void *a, const void *b) {
    return GA_ORDER(((const struct dependent *)a)->key, ((const struct dependent *)b)->key);
}

static bool list_dependents(struct builder *builder, const struct ga_traced_walk *walk) {
    const struct ga_trace *trace = builder->trace;
    unsigned pointer = trace->pointer_size;
    for (size_t i = walk->first; i < walk->end; i++) {
        if (trace->events.items[i].id != GA_EVENT_DEPENDENTS)
            continue;
        struct ga_bulk bulk = ga_trace_bulk(trace, &trace->events.items[i]);
        for (size_t j = 0; j < bulk.count; j++) {
            const uint8_t *item = bulk.items + j * ga_trace_item_size(trace, GA_EVENT_DEPENDENTS);
            struct dependent dependent = {ga_walk_word(item, pointer),
                                          ga_walk_word(item + pointer, pointer)};
            if (dependent.key != 0 && dependent.value != 0 &&
                !ga_array_push(&builder->dependents, dependent))
                return false;
        }
    }
    ga_array_sort(&builder->dependents, compare_dependents);
    return builder->dependents.count == 0 ||
           ga_foreign_add_field(builder->heap, "(dependent handle)", GA_FIELD_DEPENDENT,
                                &builder->dependent_field);
}

/* Takes nodes from the start of a run until one cannot follow the object before it. Their numbers
 * of edges wait in first_ref. Returns how many it took, or GA_NONE when memory runs out. */
static uint32_t take_nodes(struct builder *builder, struct ga_trace_types *types,
                           struct ga_node_run run) {
    struct ga_heap *heap = builder->heap;
    unsigned pointer = builder->trace->pointer_size;
    size_t item_size = ga_trace_item_size(builder->trace, GA_EVENT_NODES);
    ga_object_id first = heap->object_count;
    ga_object_id object = first;
    uint64_t end =
        object > 0 ? heap->plain_addresses[object - 1] + ga_heap_size(heap, object - 1) : 0;
    for (; object - first < run.count; object++, run.nodes += item_size) {
        struct ga_node node = ga_walk_node(run.nodes, pointer);
        if (node.address < end || node.size - 1 >= GA_FOREIGN_SIZE_LIMIT ||
            node.address >= GA_FOREIGN_ADDRESS_LIMIT)
            break;
        end = node.address + node.size;
        struct ga_map_entry *type = &builder->recent_types[(node.type >> 3) % RECENT_TYPES];
        if (type->key != node.type || node.type == 0)
            *type = (struct ga_map_entry){node.type, ga_trace_types_find(types, node.type)};
        if (type->value == GA_NONE || !ga_addresses_add(&heap->addresses, node.address))
            return GA_NONE;
        heap->plain_addresses[object] = node.address;
        ga_sizes_set(&heap->size, object, node.size);
        ga_ids_set(&heap->type, object, type->value);
        heap->first_ref[object] = node.edge_count;
    }
    heap->object_count = object;
    return object - first;
}

static bool add_objects(struct builder *builder, struct ga_trace_types *types,
                        struct ga_node_run run) {
    size_t item_size = ga_trace_item_size(builder->trace, GA_EVENT_NODES);
    while (run.count > 0) {
        ga_object_id first = builder->heap->object_count;
        uint32_t taken = take_nodes(builder, types, run);
        struct stretch stretch = {first, first + taken, run.first_edge};
        if (taken == GA_NONE || (taken > 0 && !ga_array_push(&builder->stretches, stretch)))
            return false;
        if (taken == run.count)
            break;
        builder->gaps->bad_nodes++;
        for (uint32_t i = 0; i <= taken; i++, run.count--, run.nodes += item_size) {
            if (run.first_edge != GA_EDGES_UNKNOWN)
                run.first_edge += ga_walk_node(run.nodes, builder->trace->pointer_size).edge_count;
        }
    }
    return true;
}

static void resolve_targets(struct builder *builder) {
    ga_object_id objects[GA_ADDRESSES_BATCH];
    ga_addresses_find_batch(&builder->heap->addresses, builder->targets, builder->target_count,
                            objects);
    for (size_t i = 0; i < builder->target_count; i++)
        builder->heap->ref_target[builder->waiting[i]] = objects[i];
    builder->target_count = 0;
}

static inline ga_object_id find_near(const struct ga_heap *heap, ga_object_id from,
                                     uint64_t target) {
    const uint64_t *addresses = heap->plain_addresses;
    if (target - addresses[from] + NEAR_BYTES > (uint64_t)2 * NEAR_BYTES)
        return GA_NONE;
    while (addresses[from] < target && from + 1 < heap->object_count)
        from++;
    while (addresses[from] > target && from > 0)
        from--;
    return addresses[from] == target ? from : GA_NONE;
}

static inline void add_ref(struct builder *builder, struct ga_heap *heap, ga_object_id source,
                           uint64_t target, ga_field_id field) {
    ga_object_id near = find_near(heap, source, target);
    ga_ref_id ref = heap->ref_count++;
    ga_ids_set(&heap->ref_field, ref, field);
    heap->ref_target[ref] = near;
    if (near != GA_NONE)
        return;
    builder->waiting[builder->target_count] = ref;
    builder->targets[builder->target_count++] = target;
    if (builder->target_count == GA_ADDRESSES_BATCH)
        resolve_targets(builder);
}

/* The edges from a position to the end of their event. Those up to the next event have no bytes. */
static struct ga_edge_run find_edges(const struct builder *builder, uint64_t position) {
    const struct ga_edge_run *runs = builder->lists.edges.items;
    size_t count = builder->lists.edges.count;
    size_t low = 0;
    for (size_t high = count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (runs[middle].first + runs[middle].count <= position)
            low = middle + 1;
        else
            high = middle;
    }
    if (low == count || position < runs[low].first) {
        uint64_t lost = low < count ? runs[low].first - position : UINT32_MAX;
        return (struct ga_edge_run){NULL, position, lost < UINT32_MAX ? lost : UINT32_MAX};
    }
    uint64_t skipped = position - runs[low].first;
    return (struct ga_edge_run){runs[low].edges + skipped * (builder->trace->pointer_size + 4),
                                position, runs[low].count - skipped};
}

/* A copy of the heap's fields can stay in registers while its columns are written. */
static void add_refs(struct builder *builder, struct stretch stretch) {
    struct ga_heap heap = *builder->heap;
    unsigned pointer = builder->trace->pointer_size;
    const struct dependent *dependents = builder->dependents.items;
    struct ga_edge_run edges = {.first = stretch.first_edge};
    for (ga_object_id object = stretch.first; object < stretch.end; object++) {
        uint32_t left = heap.first_ref[object];
        heap.first_ref[object] = heap.ref_count;
        while (left > 0) {
            if (edges.count == 0)
                edges = find_edges(builder, edges.first);
            uint32_t count = left < edges.count ? left : edges.count;
            left -= count;
            edges.count -= count;
            edges.first += edges.first == GA_EDGES_UNKNOWN ? 0 : count;
            if (edges.edges == NULL) {
                builder->gaps->lost_refs += count;
                continue;
            }
            for (; count > 0; count--, edges.edges += pointer + 4) {
                uint64_t target = ga_walk_word(edges.edges, pointer);
                if (target != 0)
                    add_ref(builder, &heap, object, target, GA_NONE);
            }
        }
        for (size_t *next = &builder->next_dependent;
             *next < builder->dependents.count &&
             dependents[*next].key <= heap.plain_addresses[object];
             ++*next) {
            if (dependents[*next].key == heap.plain_addresses[object])
                add_ref(builder, &heap, object, dependents[*next].value, builder->dependent_field);
        }
    }
    builder->heap->ref_count = heap.ref_count;
    builder->heap->ref_field = heap.ref_field;
}

static bool fill_objects(struct builder *builder, struct ga_trace_types *types) {
    for (size_t i = 0; i < builder->lists.nodes.count; i++) {
        if (!add_objects(builder, types, builder->lists.nodes.items[i]))
            return false;
    }
    return true;
}

static void fill_refs(struct builder *builder) {
    struct ga_heap *heap = builder->heap;
    for (size_t i = 0; i < builder->stretches.count; i++)
        add_refs(builder, builder->stretches.items[i]);
    resolve_targets(builder);
    heap->first_ref[heap->object_count] = heap->ref_count;
    builder->gaps->dangling_refs = ga_heap_drop_dangling_refs(heap);
}

bool ga_walk_objects(const struct ga_trace *trace, const struct ga_traced_walk *walk,
                     struct ga_trace_types *types, struct ga_walk_gaps *gaps,
                     struct ga_error *error) {
    struct builder builder = {.trace = trace, .heap = types->heap, .gaps = gaps};
    bool ok =
        (ga_walk_lists_make(trace, walk, &builder.lists) && list_dependents(&builder, walk)) ||
        ga_fail_memory(error);
    ok = ok && ga_foreign_allocate(trace->file, walk->nodes,
                                   builder.lists.edge_count + builder.dependents.count,
                                   builder.heap, error);
    ok = ok && (fill_objects(&builder, types) || ga_fail_memory(error));
    if (ok)
        fill_refs(&builder);
    gaps->is_uneven = builder.lists.is_uneven;
    ga_walk_lists_free(&builder.lists);
    ga_array_free(&builder.stretches);
    ga_array_free(&builder.dependents);
    return ok;
}
