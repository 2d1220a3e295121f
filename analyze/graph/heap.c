#include "graph/heap.h"

#include "graph/column.h"
#include "spool/format.h"

#include <string.h>

/* A smaller object is not worth looking up. */
#define LEAST_FILLED_ARRAY 500

bool ga_heap_allocate(struct ga_heap *heap, size_t objects, size_t refs) {
    heap->age = ga_column_new(objects, sizeof *heap->age);
    heap->first_ref = ga_column_new(objects + 1, sizeof *heap->first_ref);
    heap->ref_target = ga_column_new(refs, sizeof *heap->ref_target);
    return heap->age != NULL && heap->first_ref != NULL && heap->ref_target != NULL &&
           ga_sizes_new(&heap->size, objects) &&
           ga_ids_new(&heap->type, objects, heap->types.count) &&
           ga_ids_new(&heap->ref_field, refs, heap->fields.count);
}

void ga_heap_list_addresses(const struct ga_heap *heap, ga_object_id first, size_t count,
                            uint64_t *list) {
    if (heap->plain_addresses != NULL)
        memcpy(list, heap->plain_addresses + first, count * sizeof *list);
    else
        ga_addresses_list(&heap->addresses, first, count, list);
}

uint64_t ga_heap_address(const struct ga_heap *heap, ga_object_id object) {
    uint64_t address;
    ga_heap_list_addresses(heap, object, 1, &address);
    return address;
}

ga_object_id ga_heap_find_container(const struct ga_heap *heap, uint64_t address) {
    ga_object_id object = ga_addresses_find_floor(&heap->addresses, address);
    return object != GA_NONE && address - ga_heap_address(heap, object) < ga_heap_size(heap, object)
               ? object
               : GA_NONE;
}

static int compare_call(const void *key, const void *item) {
    return GA_ORDER(*(const ga_object_id *)key, ((const struct ga_call *)item)->object);
}

const char *ga_heap_call_method(const struct ga_heap *heap, ga_object_id object) {
    if (heap->calls.count == 0)
        return NULL;
    const struct ga_call *call =
        bsearch(&object, heap->calls.items, heap->calls.count, sizeof *call, compare_call);
    return call ? call->method : NULL;
}

static int compare_fill(const void *key, const void *item) {
    return GA_ORDER(*(const ga_object_id *)key, ((const struct ga_fill *)item)->object);
}

uint64_t ga_heap_spare_bytes(const struct ga_heap *heap, ga_object_id object, uint64_t size) {
    if (size < LEAST_FILLED_ARRAY || heap->fills.count == 0)
        return 0;
    const struct ga_fill *fill =
        bsearch(&object, heap->fills.items, heap->fills.count, sizeof *fill, compare_fill);
    const struct ga_type *type = &heap->types.items[ga_heap_type(heap, object)];
    if (fill == NULL || type->element_size == 0)
        return 0;
    uint64_t used = type->header_size + fill->elements * type->element_size;
    return used < size ? size - used : 0;
}

uint32_t ga_heap_drop_dangling_refs(struct ga_heap *heap) {
    ga_ref_id kept = 0;
    /* Most heaps have none, and then nothing need move. */
    while (kept < heap->ref_count && heap->ref_target[kept] != GA_NONE)
        kept++;
    if (kept == heap->ref_count)
        return 0;
    kept = 0;
    ga_ref_id ref = 0;
    for (ga_object_id object = 0; object < heap->object_count; object++) {
        for (; ref < heap->first_ref[object + 1]; ref++) {
            heap->ref_target[kept] = heap->ref_target[ref];
            ga_ids_set(&heap->ref_field, kept, ga_heap_field(heap, ref));
            kept += heap->ref_target[ref] != GA_NONE;
        }
        heap->first_ref[object + 1] = kept;
    }
    heap->ref_count = kept;
    return ref - kept;
}

bool ga_heap_add_warning(struct ga_heap *heap, enum ga_warning_kind kind, const char *pooled_text) {
    return pooled_text != NULL &&
           ga_array_push(&heap->warnings, ((struct ga_warning){kind, pooled_text}));
}

static bool is_optional(uint32_t id, size_t count) {
    return id == GA_NONE || id < count;
}

static bool check_objects(const struct ga_heap *heap, struct ga_error *error) {
    if (heap->first_ref[0] != 0 || heap->first_ref[heap->object_count] != heap->ref_count)
        return ga_fail(error, "the objects do not own all references");
    for (ga_object_id object = 0; object < heap->object_count; object++) {
        if (object > 0 && ga_heap_address(heap, object) <
                              ga_heap_address(heap, object - 1) +
                                  (heap->may_overlap ? 0 : ga_heap_size(heap, object - 1)))
            return ga_fail(error, "object %u overlaps the one before it", object);
        if (ga_heap_type(heap, object) >= heap->types.count)
            return ga_fail(error, "object %u has no type", object);
        if (heap->first_ref[object] > heap->first_ref[object + 1])
            return ga_fail(error, "the references of object %u end before they start", object);
    }
    for (ga_ref_id ref = 0; ref < heap->ref_count; ref++) {
        if (heap->ref_target[ref] >= heap->object_count ||
            !is_optional(ga_heap_field(heap, ref), heap->fields.count))
            return ga_fail(error, "reference %u has an unknown target or field", ref);
    }
    return true;
}

static bool check_names(const struct ga_heap *heap, struct ga_error *error) {
    size_t type_count = heap->types.count;
    for (size_t i = 0; i < type_count; i++) {
        const struct ga_type *type = &heap->types.items[i];
        if (type->name == NULL || !is_optional(type->base, type_count) ||
            !is_optional(type->element, type_count))
            return ga_fail(error, "type %zu has no name, or refers to an unknown type", i);
    }
    for (size_t i = 0; i < heap->fields.count; i++) {
        const struct ga_field *field = &heap->fields.items[i];
        if (field->name == NULL || !is_optional(field->owner, type_count) ||
            !is_optional(field->leaf_owner, type_count))
            return ga_fail(error, "field %zu has no name, or an unknown owner", i);
    }
    return true;
}

bool ga_heap_check(const struct ga_heap *heap, struct ga_error *error) {
    for (size_t i = 0; i < heap->roots.count; i++) {
        const struct ga_root *root = &heap->roots.items[i];
        if (root->kind >= GA_ROOT_KIND_COUNT || root->object >= heap->object_count ||
            !is_optional(root->field, heap->fields.count))
            return ga_fail(error, "root %zu has an unknown kind, object or field", i);
    }
    for (size_t i = 0; i < heap->calls.count; i++) {
        const struct ga_call *call = &heap->calls.items[i];
        if (call->object >= heap->object_count || (i > 0 && call->object <= call[-1].object))
            return ga_fail(error, "delegate %zu is out of order", i);
    }
    return check_objects(heap, error) && check_names(heap, error);
}

void ga_heap_free(struct ga_heap *heap) {
    free(heap->plain_addresses);
    ga_addresses_free(&heap->addresses);
    ga_sizes_free(&heap->size);
    ga_ids_free(&heap->type);
    free(heap->age);
    free(heap->first_ref);
    free(heap->ref_target);
    ga_ids_free(&heap->ref_field);
    ga_array_free(&heap->types);
    ga_array_free(&heap->fields);
    ga_array_free(&heap->roots);
    ga_array_free(&heap->calls);
    ga_array_free(&heap->fills);
    ga_array_free(&heap->charges);
    ga_values_free(&heap->values);
    ga_array_free(&heap->accounts);
    ga_array_free(&heap->collections);
    ga_array_free(&heap->warnings);
    ga_array_free(&heap->declarations);
    ga_array_free(&heap->loaded);
    ga_array_free(&heap->made_at);
    ga_map_free(&heap->made_at_numbers);
    ga_line_table_free(&heap->lines);
    ga_map_free(&heap->origins);
    ga_profile_free(&heap->profile);
    ga_names_free(&heap->names);
    *heap = (struct ga_heap){0};
}
