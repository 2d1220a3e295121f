#include "input/nettrace/roots.h"

#include "input/common/csharp.h"
#include "input/common/foreign_heap.h"
#include "input/common/foreign_statics.h"
#include "input/common/foreign_text.h"

enum {
    KIND_STACK,
    KIND_FINALIZER,
    KIND_HANDLE
};
enum {
    FLAG_PINNING = 1,
    FLAG_WEAK = 2,
    FLAG_COUNTED = 8
};
enum {
    STATIC_OF_THREAD = 1
};

struct rooter {
    const struct ga_trace *trace;
    struct ga_heap *heap;
    struct ga_map methods; /* by id: the index of the event that names it */
    uint64_t dangling;
};

static bool index_methods(struct rooter *rooter) {
    for (size_t i = 0; i < rooter->trace->events.count && i < GA_NONE; i++) {
        const struct ga_event *event = &rooter->trace->events.items[i];
        struct ga_reader payload = ga_trace_payload(rooter->trace, event);
        if (event->id == GA_EVENT_METHOD &&
            !ga_map_put(&rooter->methods, ga_reader_fixed(&payload, 8), (uint32_t)i))
            return false;
    }
    return true;
}

/* Leaves *name alone if the trace does not have it. */
static bool name_method(const struct rooter *rooter, uint64_t id, const char **name) {
    enum {
        BEFORE_NAMES = 36
    };
    uint32_t index = ga_map_get(&rooter->methods, id);
    if (index == GA_NONE)
        return true;
    struct ga_reader payload = ga_trace_payload(rooter->trace, &rooter->trace->events.items[index]);
    struct ga_foreign_text type;
    struct ga_foreign_text method;
    ga_reader_bytes(&payload, BEFORE_NAMES);
    ga_foreign_read_utf16(&payload, &type);
    ga_foreign_read_utf16(&payload, &method);
    type.bytes[strcspn(type.bytes, "[")] = '\0';
    struct ga_text text = {0};
    ga_csharp_method_name(type.bytes, method.bytes, &text);
    *name = text.failed ? NULL : ga_names_add(&rooter->heap->names, ga_text_string(&text));
    ga_text_free(&text);
    return *name != NULL;
}

static enum ga_root_kind kind_of(uint64_t kind, uint64_t flags) {
    if (kind == KIND_STACK)
        return GA_ROOT_STACK;
    if (kind == KIND_FINALIZER)
        return GA_ROOT_FINALIZER;
    if (kind != KIND_HANDLE)
        return GA_ROOT_OTHER;
    if (flags & FLAG_COUNTED)
        return GA_ROOT_COUNTED_HANDLE;
    return flags & FLAG_PINNING ? GA_ROOT_PINNED_HANDLE : GA_ROOT_HANDLE;
}

static ga_object_id find(struct rooter *rooter, uint64_t address) {
    ga_object_id object = ga_heap_find_container(rooter->heap, address);
    rooter->dangling += address != 0 && object == GA_NONE;
    return object;
}

static bool add_roots(struct rooter *rooter, const struct ga_event *event) {
    unsigned pointer = rooter->trace->pointer_size;
    struct ga_bulk bulk = ga_trace_bulk(rooter->trace, event);
    struct ga_reader items =
        ga_reader_over(bulk.items, bulk.count * ga_trace_item_size(rooter->trace, event->id));
    while (ga_reader_left(&items) > 0) {
        uint64_t address = ga_reader_fixed(&items, pointer);
        uint64_t kind = ga_reader_fixed(&items, 1);
        uint64_t flags = ga_reader_fixed(&items, 4);
        uint64_t method = ga_reader_fixed(&items, pointer);
        struct ga_root root = {.kind = kind_of(kind, flags), .field = GA_NONE};
        root.object = flags & FLAG_WEAK ? GA_NONE : find(rooter, address);
        if (root.object == GA_NONE)
            continue;
        if ((kind == KIND_STACK && !name_method(rooter, method, &root.name)) ||
            !ga_array_push(&rooter->heap->roots, root))
            return false;
    }
    return true;
}

static bool add_statics(struct rooter *rooter, const struct ga_event *event) {
    struct ga_reader payload = ga_trace_payload(rooter->trace, event);
    uint64_t left = ga_reader_fixed(&payload, 4);
    ga_reader_bytes(&payload, 10);
    for (; left > 0; left--) {
        ga_reader_bytes(&payload, 8);
        uint64_t address = ga_reader_fixed(&payload, 8);
        ga_reader_bytes(&payload, 8);
        bool of_thread = ga_reader_fixed(&payload, 4) & STATIC_OF_THREAD;
        struct ga_foreign_text field;
        ga_foreign_read_utf16(&payload, &field);
        if (payload.problem != NULL)
            break;
        struct ga_root root = {.kind = of_thread ? GA_ROOT_THREAD_STATIC : GA_ROOT_STATIC,
                               .object = find(rooter, address),
                               .name = ga_foreign_static_name(rooter->heap, NULL, field.bytes),
                               .field = GA_NONE};
        if (root.name == NULL ||
            (root.object != GA_NONE && !ga_array_push(&rooter->heap->roots, root)))
            return false;
    }
    return true;
}

bool ga_walk_roots(const struct ga_trace *trace, const struct ga_traced_walk *walk,
                   struct ga_heap *heap, uint64_t *dangling) {
    struct rooter rooter = {.trace = trace, .heap = heap};
    bool ok = index_methods(&rooter);
    for (size_t i = walk->first; ok && i < walk->end; i++) {
        const struct ga_event *event = &trace->events.items[i];
        if (event->id == GA_EVENT_ROOTS)
            ok = add_roots(&rooter, event);
        else if (event->id == GA_EVENT_STATICS)
            ok = add_statics(&rooter, event);
    }
    *dangling += rooter.dangling;
    ga_map_free(&rooter.methods);
    return ok;
}

bool ga_walk_generations(const struct ga_trace *trace, const struct ga_traced_walk *walk,
                         struct ga_heap *heap, bool *found) {
    ga_foreign_range_list ranges = {0};
    bool ok = true;
    for (size_t i = walk->first; ok && i < walk->end; i++) {
        if (trace->events.items[i].id != GA_EVENT_RANGE)
            continue;
        struct ga_reader payload = ga_trace_payload(trace, &trace->events.items[i]);
        struct ga_foreign_range range = {.generation = (unsigned)ga_reader_fixed(&payload, 1)};
        range.start = ga_reader_fixed(&payload, trace->pointer_size);
        range.end = range.start + ga_reader_fixed(&payload, 8);
        ok = ga_array_push(&ranges, range);
    }
    *found = ok && ga_foreign_set_ages(heap, &ranges);
    ga_array_free(&ranges);
    return ok;
}
