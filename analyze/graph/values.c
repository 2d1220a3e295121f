#include "graph/values.h"

#include "base/numbers.h"
#include "graph/heap.h"
#include "graph/primitive.h"

#define WORD sizeof(uint64_t)

struct visitor {
    const struct ga_heap *heap;
    void (*visit)(void *context, const struct ga_value *value);
    void *context;
    struct ga_reader contents; /* of the current object */
    struct ga_value value;
    struct ga_value_cuts cuts;
};

static size_t first_place(const struct ga_values *values, ga_type_id type) {
    size_t low = 0;
    for (size_t high = values->places.count; low < high;) {
        size_t middle = (low + high) / 2;
        if (values->places.items[middle].type < type)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static struct ga_reader reader_at(const struct visitor *visitor, uint64_t offset) {
    struct ga_reader reader = visitor->contents;
    ga_reader_bytes(&reader, offset - GA_SPOOL_CONTENTS_START);
    return reader;
}

/* Those of the object or the element that starts there. */
static void visit_places(struct visitor *visitor, ga_type_id type, size_t first, uint64_t start) {
    const struct ga_values *values = &visitor->heap->values;
    struct ga_value *value = &visitor->value;
    char text[GA_PRIMITIVE_TEXT_SIZE];
    for (size_t i = first; i < values->places.count && values->places.items[i].type == type; i++) {
        const struct ga_value_place *place = &values->places.items[i];
        struct ga_reader reader = reader_at(visitor, start + place->offset);
        ga_primitive_read(&reader, place->kind, value, text);
        if (reader.problem != NULL)
            return;
        value->field = place->field;
        visitor->cuts.strings +=
            value->form == GA_VALUE_STRING && value->integer > GA_SPOOL_CHARACTERS_MAX;
        visitor->visit(visitor->context, value);
        value->position++;
    }
}

/* The references have lost their offsets, but are in order, and the bytes have their targets. */
static void pass_references(struct visitor *visitor, uint64_t start, uint64_t size) {
    const struct ga_heap *heap = visitor->heap;
    struct ga_value *value = &visitor->value;
    struct ga_reader reader = reader_at(visitor, start);
    for (uint64_t at = 0; at + WORD <= size && reader.problem == NULL; at += WORD) {
        ga_ref_id next = heap->first_ref[value->object] + value->slot;
        if (next == heap->first_ref[value->object + 1])
            return;
        value->slot += ga_addresses_find(&heap->addresses, ga_reader_fixed(&reader, WORD)) ==
                       heap->ref_target[next];
    }
}

static void visit_object(struct visitor *visitor, ga_object_id object) {
    const struct ga_heap *heap = visitor->heap;
    ga_type_id id = ga_heap_type(heap, object);
    const struct ga_type *type = &heap->types.items[id];
    size_t first = first_place(&heap->values, id);
    if (first == heap->values.places.count || heap->values.places.items[first].type != id)
        return;
    struct ga_value *value = &visitor->value;
    *value = (struct ga_value){.object = object, .element = GA_NONE, .slot = GA_NONE};
    uint64_t end = GA_SPOOL_CONTENTS_START + visitor->contents.length;
    if (type->element_size == 0) {
        visit_places(visitor, id, first, 0);
        visitor->cuts.objects += ga_heap_size(heap, object) > end + 2 * WORD &&
                                 heap->values.places.items[first].kind != GA_PRIMITIVE_STRING;
        return;
    }
    value->element = value->slot = 0;
    for (uint64_t start = ga_excess(type->header_size, WORD);
         start < end && value->element < GA_SPOOL_ELEMENTS_MAX;
         start += type->element_size, value->element++) {
        visit_places(visitor, id, first, start);
        pass_references(visitor, start, type->element_size);
    }
    struct ga_reader length = visitor->contents;
    visitor->cuts.objects +=
        ga_reader_fixed(&length, 4) * type->element_size + type->header_size > end + WORD;
}

struct ga_value_cuts ga_values_visit(const struct ga_heap *heap,
                                     void (*visit)(void *context, const struct ga_value *value),
                                     void *context) {
    struct visitor visitor = {.heap = heap, .visit = visit, .context = context};
    struct ga_reader reader =
        ga_reader_over(heap->values.contents.items, heap->values.contents.count);
    ga_object_id next = 0;
    for (uint64_t length, address = 0; (length = ga_reader_varint(&reader)) != 0;) {
        address += ga_spool_unzigzag(ga_reader_varint(&reader));
        visitor.contents = ga_reader_over(ga_reader_bytes(&reader, length), length);
        ga_object_id object = ga_addresses_find(&heap->addresses, address);
        if (object != GA_NONE && object >= next) {
            visit_object(&visitor, object);
            next = object + 1;
        }
    }
    return visitor.cuts;
}

void ga_values_free(struct ga_values *values) {
    ga_array_free(&values->contents);
    ga_array_free(&values->places);
}
