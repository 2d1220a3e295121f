#include "input/nettrace/types.h"

#include "input/common/foreign_text.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

enum {
    FLAG_DELEGATE = 1,
    FLAG_ARRAY = 8
};

struct record {
    uint64_t id;
    uint64_t module;
    uint64_t flags;
    bool is_reference;
    uint64_t first_argument; /* for an array, its element */
    struct ga_foreign_text name;
};

struct array {
    ga_type_id type;
    uint64_t element;
};

struct collector {
    struct ga_trace_types *types;
    struct ga_map references; /* has the ids of classes and arrays */
    GA_ARRAY(struct array) arrays;
};

static bool read_record(struct ga_reader *payload, struct record *record) {
    /* The element types of ECMA-335 for a string, a class, an array, an object and a vector. */
    static const uint8_t references[] = {0x0E, 0x12, 0x14, 0x1C, 0x1D};
    record->id = ga_reader_fixed(payload, 8);
    record->module = ga_reader_fixed(payload, 8);
    ga_reader_bytes(payload, 4);
    record->flags = ga_reader_fixed(payload, 4);
    record->is_reference =
        memchr(references, (int)ga_reader_fixed(payload, 1), sizeof references) != NULL;
    ga_foreign_read_utf16(payload, &record->name);
    struct ga_reader arguments = ga_foreign_read_part(payload, ga_reader_fixed(payload, 4) * 8);
    record->first_argument = ga_reader_fixed(&arguments, 8);
    return payload->problem == NULL;
}

static bool add_record(struct collector *collector, const struct record *record) {
    struct ga_trace_types *types = collector->types;
    ga_type_id type = ga_foreign_types_add(&types->named, record->name.bytes, record->module);
    if (type == GA_NONE || !ga_map_put(&types->by_id, record->id, type))
        return false;
    types->heap->types.items[type].flags |= record->flags & FLAG_DELEGATE ? GA_TYPE_DELEGATE : 0;
    return (!record->is_reference || ga_map_put(&collector->references, record->id, 0)) &&
           (!(record->flags & FLAG_ARRAY) ||
            ga_array_push(&collector->arrays, (struct array){type, record->first_argument}));
}

static bool read_event(struct collector *collector, const struct ga_trace *trace, size_t index) {
    if (trace->events.items[index].id != GA_EVENT_TYPES)
        return true;
    struct ga_reader payload = ga_trace_payload(trace, &trace->events.items[index]);
    uint64_t left = ga_reader_fixed(&payload, 4);
    ga_reader_bytes(&payload, 2);
    for (struct record record; left > 0 && read_record(&payload, &record); left--) {
        /* Events about allocations and finalizers may repeat a type, or leave out its name. */
        bool is_new = ga_map_get(&collector->types->by_id, record.id) == GA_NONE;
        if (is_new && record.name.bytes[0] != '\0' && !add_record(collector, &record))
            return false;
    }
    return true;
}

static void describe_arrays(const struct collector *collector, unsigned pointer_size) {
    for (size_t i = 0; i < collector->arrays.count; i++) {
        const struct array *array = &collector->arrays.items[i];
        struct ga_type *type = &collector->types->heap->types.items[array->type];
        if (ga_map_get(&collector->references, array->element) == GA_NONE)
            continue;
        type->element_size = pointer_size;
        type->element_refs = 1;
        type->header_size = 3 * pointer_size;
    }
}

bool ga_trace_types_read(const struct ga_trace *trace, const struct ga_traced_walk *walk,
                         struct ga_heap *heap, struct ga_trace_types *types) {
    *types = (struct ga_trace_types){.heap = heap, .named = {.heap = heap}};
    struct collector collector = {.types = types};
    bool ok = true;
    /* The id of a type that was unloaded may be used again, so the latest meaning comes first. */
    for (size_t i = walk->end; ok && i-- > 0;)
        ok = read_event(&collector, trace, i);
    for (size_t i = walk->end; ok && i < trace->events.count; i++)
        ok = read_event(&collector, trace, i);
    describe_arrays(&collector, trace->pointer_size);
    ga_map_free(&collector.references);
    ga_array_free(&collector.arrays);
    return ok;
}

ga_type_id ga_trace_types_find(struct ga_trace_types *types, uint64_t id) {
    ga_type_id type = ga_map_get(&types->by_id, id);
    if (type != GA_NONE)
        return type;
    char name[32];
    snprintf(name, sizeof name, "(type 0x%" PRIx64 ")", id);
    types->unnamed++;
    type = ga_foreign_types_add(&types->named, name, GA_FOREIGN_AS_IT_IS);
    return type != GA_NONE && ga_map_put(&types->by_id, id, type) ? type : GA_NONE;
}

void ga_trace_types_free(struct ga_trace_types *types) {
    ga_foreign_types_free(&types->named);
    ga_map_free(&types->by_id);
    *types = (struct ga_trace_types){0};
}
