#include "analysis/summaries/scanned.h"

static int compare_rows(const void *left, const void *right) {
    const struct ga_scanned_array *a = left;
    const struct ga_scanned_array *b = right;
    int order = GA_ORDER(b->slots, a->slots);
    if (order == 0)
        order = strcmp(a->holder, b->holder);
    return order != 0 ? order : strcmp(a->type, b->type);
}

/* Empty slots count: the collector reads them too. */
static uint64_t count_slots(const struct ga_heap *heap, ga_object_id array) {
    const struct ga_type *type = &heap->types.items[ga_heap_type(heap, array)];
    if (!(type->flags & GA_TYPE_ARRAY))
        return 0;
    if (type->element_size == 0 || ga_heap_size(heap, array) < type->header_size)
        return heap->first_ref[array + 1] - heap->first_ref[array];
    return (ga_heap_size(heap, array) - type->header_size) / type->element_size *
           type->element_refs;
}

static bool add_array(const struct ga_blame *blame, ga_object_id array, struct ga_map *index,
                      struct ga_conclusions *conclusions) {
    const struct ga_holders *holders = blame->holder_paths->holders;
    const struct ga_heap *heap = holders->context->heap;
    struct ga_edge edge = {array, GA_NONE};
    uint64_t young_refs = 0;
    for (ga_ref_id ref = heap->first_ref[array]; ref < heap->first_ref[array + 1]; ref++) {
        if (heap->age[heap->ref_target[ref]].survivor && ga_heap_ref_counts(heap, ref)) {
            edge.via = ref;
            young_refs++;
        }
    }
    ga_holder_id holder = ga_blame_holder(blame, edge);
    ga_type_id type = holders->context->traits.types[ga_heap_type(heap, array)].namesake;
    uint32_t row = ga_map_get(index, ga_map_pair(holder, type));
    if (row == GA_NONE) {
        row = conclusions->scanned_arrays.count;
        struct ga_scanned_array empty = {.holder = holders->all.items[holder].name,
                                         .type = heap->types.items[type].name};
        if (!ga_array_push(&conclusions->scanned_arrays, empty) ||
            !ga_map_put(index, ga_map_pair(holder, type), row))
            return false;
    }
    struct ga_scanned_array *sum = &conclusions->scanned_arrays.items[row];
    sum->arrays++;
    sum->slots += count_slots(heap, array);
    sum->young_refs += young_refs;
    return true;
}

bool ga_scanned_list(const struct ga_survivors *survivors, const struct ga_blame *blame,
                     struct ga_conclusions *conclusions) {
    struct ga_map index = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < survivors->sources.count; i++) {
        ga_object_id source = survivors->sources.items[i];
        if (count_slots(survivors->context->heap, source) >= GA_SCANNED_MIN_SLOTS)
            ok = add_array(blame, source, &index, conclusions);
    }
    ga_map_free(&index);
    ga_array_sort(&conclusions->scanned_arrays, compare_rows);
    return ok;
}
