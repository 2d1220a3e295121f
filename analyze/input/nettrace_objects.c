#include "input/nettrace_objects.h"

#include "input/foreign_heap.h"
#include "input/nettrace_lists.h"

/* Most references point this near, where looking at the neighbours beats the index. */
#define NEAR_BYTES 256
#define RECENT_TYPES 256

/* A dependent handle, which counts as a reference from its key to its value. */
struct dependent {
    uint64_t key;
    uint64_t value;
};

struct builder {
    const struct ga_trace *trace;
    struct ga_heap *heap;
    struct ga_addresses *addresses;
    struct ga_walk_gaps *gaps;
    struct ga_walk_lists lists;
    GA_ARRAY(struct dependent) dependents; /* by key */
    ga_field_id dependent_field;
    size_t edge_run;     /* that the last edge was in */
    ga_object_id source; /* whose references are being added */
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

/* Whether a node may follow one that ends at *end, which it then moves. */
static inline bool take_node(struct ga_node node, uint64_t *end) {
    if (node.address < *end || node.size - 1 >= GA_FOREIGN_SIZE_LIMIT ||
        node.address >= GA_FOREIGN_ADDRESS_LIMIT)
        return false;
    *end = node.address + node.size;
    return true;
}

static bool fill_objects(struct builder *builder, struct ga_trace_types *types) {
    struct ga_heap *heap = builder->heap;
    size_t item_size = ga_trace_item_size(builder->trace, GA_EVENT_NODES);
    ga_object_id object = 0;
    uint64_t end = 0;
    struct ga_map_entry recent[RECENT_TYPES] = {0};
    for (size_t i = 0; i < builder->lists.nodes.count; i++) {
        const struct ga_node_run *run = &builder->lists.nodes.items[i];
        for (size_t j = 0; j < run->count; j++) {
            struct ga_node node =
                ga_walk_node(run->nodes + j * item_size, builder->trace->pointer_size);
            if (!take_node(node, &end)) {
                builder->gaps->bad_nodes++;
                continue;
            }
            heap->address[object] = node.address;
            heap->size[object] = node.size;
            struct ga_map_entry *type = &recent[(node.type >> 3) % RECENT_TYPES];
            if (type->key != node.type || node.type == 0)
                *type = (struct ga_map_entry){node.type, ga_trace_types_find(types, node.type)};
            if (type->value == GA_NONE)
                return false;
            heap->type[object++] = type->value;
        }
    }
    heap->object_count = object;
    return true;
}

static void resolve_targets(struct builder *builder) {
    ga_object_id objects[GA_ADDRESSES_BATCH];
    ga_addresses_find_batch(builder->addresses, builder->targets, builder->target_count, objects);
    for (size_t i = 0; i < builder->target_count; i++)
        builder->heap->ref_target[builder->waiting[i]] = objects[i];
    builder->target_count = 0;
}

static inline ga_object_id find_near(const struct ga_heap *heap, ga_object_id from,
                                     uint64_t target) {
    const uint64_t *addresses = heap->address;
    if (target - addresses[from] + NEAR_BYTES > (uint64_t)2 * NEAR_BYTES)
        return GA_NONE;
    while (addresses[from] < target && from + 1 < heap->object_count)
        from++;
    while (addresses[from] > target && from > 0)
        from--;
    return addresses[from] == target ? from : GA_NONE;
}

static inline void add_ref(struct builder *builder, uint64_t target, ga_field_id field) {
    struct ga_heap *heap = builder->heap;
    ga_object_id near = find_near(heap, builder->source, target);
    ga_ref_id ref = heap->ref_count++;
    heap->ref_field[ref] = field;
    heap->ref_target[ref] = near;
    if (near != GA_NONE)
        return;
    builder->waiting[builder->target_count] = ref;
    builder->targets[builder->target_count++] = target;
    if (builder->target_count == GA_ADDRESSES_BATCH)
        resolve_targets(builder);
}

/* The first run that ends after a position, or NULL. */
static const struct ga_edge_run *find_edges(struct builder *builder, uint64_t position) {
    const struct ga_edge_run *runs = builder->lists.edges.items;
    size_t count = builder->lists.edges.count;
    size_t low = builder->edge_run;
    if (low < count && position - runs[low].first < runs[low].count)
        return &runs[low];
    low = 0;
    for (size_t high = count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (runs[middle].first + runs[middle].count <= position)
            low = middle + 1;
        else
            high = middle;
    }
    builder->edge_run = low;
    return low < count ? &runs[low] : NULL;
}

/* Returns how many of them are there. */
static uint64_t add_edges(struct builder *builder, uint64_t position, uint64_t end) {
    unsigned pointer = builder->trace->pointer_size;
    uint64_t found = 0;
    for (const struct ga_edge_run *run; position < end && (run = find_edges(builder, position));) {
        position = position > run->first ? position : run->first;
        for (; position < end && position - run->first < run->count; position++, found++) {
            uint64_t target =
                ga_walk_word(run->edges + (position - run->first) * (pointer + 4), pointer);
            if (target != 0)
                add_ref(builder, target, GA_NONE);
        }
    }
    return found;
}

static void add_dependents(struct builder *builder, uint64_t key, size_t *next) {
    const struct dependent *dependents = builder->dependents.items;
    for (; *next < builder->dependents.count && dependents[*next].key <= key; ++*next) {
        if (dependents[*next].key == key)
            add_ref(builder, dependents[*next].value, builder->dependent_field);
    }
}

static void fill_refs(struct builder *builder) {
    struct ga_heap *heap = builder->heap;
    size_t item_size = ga_trace_item_size(builder->trace, GA_EVENT_NODES);
    ga_object_id object = 0;
    uint64_t end = 0;
    size_t dependent = 0;
    for (size_t i = 0; i < builder->lists.nodes.count; i++) {
        const struct ga_node_run *run = &builder->lists.nodes.items[i];
        uint64_t position = run->first_edge;
        for (size_t j = 0; j < run->count; j++) {
            struct ga_node node =
                ga_walk_node(run->nodes + j * item_size, builder->trace->pointer_size);
            uint64_t first = position;
            position += run->first_edge == GA_EDGES_UNKNOWN ? 0 : node.edge_count;
            if (!take_node(node, &end))
                continue;
            builder->source = object;
            heap->first_ref[object++] = heap->ref_count;
            builder->gaps->lost_refs += node.edge_count - add_edges(builder, first, position);
            add_dependents(builder, node.address, &dependent);
        }
    }
    resolve_targets(builder);
    heap->first_ref[object] = heap->ref_count;
    builder->gaps->dangling_refs = ga_heap_drop_dangling_refs(heap);
}

bool ga_walk_objects(const struct ga_trace *trace, const struct ga_traced_walk *walk,
                     struct ga_trace_types *types, struct ga_addresses *addresses,
                     struct ga_walk_gaps *gaps, struct ga_error *error) {
    struct builder builder = {
        .trace = trace, .heap = types->heap, .addresses = addresses, .gaps = gaps};
    bool ok =
        (ga_walk_lists_make(trace, walk, &builder.lists) && list_dependents(&builder, walk)) ||
        ga_fail_memory(error);
    ok = ok && ga_foreign_allocate(trace->file, walk->nodes,
                                   builder.lists.edge_count + builder.dependents.count,
                                   builder.heap, error);
    ok = ok && ((fill_objects(&builder, types) && ga_addresses_index(addresses, builder.heap)) ||
                ga_fail_memory(error));
    if (ok)
        fill_refs(&builder);
    gaps->is_uneven = builder.lists.is_uneven;
    ga_walk_lists_free(&builder.lists);
    ga_array_free(&builder.dependents);
    return ok;
}
