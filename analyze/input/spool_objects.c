#include "input/spool_objects.h"

#include "base/units.h"
#include "graph/column.h"

static int compare_regions(const void *a, const void *b) {
    return GA_ORDER(((const struct ga_spool_region *)a)->start,
                    ((const struct ga_spool_region *)b)->start);
}

static int compare_runs(const void *a, const void *b) {
    return GA_ORDER(((const struct ga_spool_survivors *)a)->new_start,
                    ((const struct ga_spool_survivors *)b)->new_start);
}

static int locate_address(const void *key, const void *item) {
    uint64_t address = *(const uint64_t *)key;
    const struct ga_spool_region *region = item;
    return address < region->start ? -1 : address - region->start >= region->length;
}

/* The next object is nearly always in the region of the last one. */
static const struct ga_spool_region *
find_region(const ga_region_list *list, const struct ga_spool_region *last, uint64_t address) {
    if (last != NULL && locate_address(&address, last) == 0)
        return last;
    return list->count
               ? bsearch(&address, list->items, list->count, sizeof *list->items, locate_address)
               : NULL;
}

/* Returns the bytes of the survivors. */
static uint64_t assign_ages(const struct ga_spool_records *records, struct ga_heap *heap) {
    const struct ga_spool_survivors *runs = records->survivors.items;
    const struct ga_spool_region *before = NULL;
    const struct ga_spool_region *after = NULL;
    size_t run = 0;
    uint64_t survivor_bytes = 0;
    for (ga_object_id object = 0; object < heap->object_count; object++) {
        uint64_t address = heap->address[object];
        while (run < records->survivors.count && runs[run].new_start + runs[run].length <= address)
            run++;
        bool kept = run < records->survivors.count && runs[run].new_start <= address;
        before = find_region(&records->regions[0], before,
                             kept ? address - runs[run].new_start + runs[run].old_start : address);
        after = find_region(&records->regions[1], after, address);

        struct ga_age age = {.gen = after ? after->gen : GA_GEN_UNKNOWN,
                             .space = after ? after->space : GA_SPACE_ORDINARY};
        /* The special spaces may not be listed before, and do not age. */
        age.gen_before =
            before ? before->gen : (age.space != GA_SPACE_ORDINARY ? age.gen : GA_GEN_UNKNOWN);
        age.survivor = kept && age.gen_before < GA_GEN_OLDEST;
        heap->age[object] = age;
        survivor_bytes += age.survivor ? heap->size[object] : 0;
    }
    return survivor_bytes;
}

bool ga_spool_objects_make(struct ga_spool_records *records, struct ga_heap *heap) {
    size_t count = records->object_count;
    heap->address = ga_column_new(count, sizeof *heap->address);
    heap->size = ga_column_new(count, sizeof *heap->size);
    heap->type = ga_column_new(count, sizeof *heap->type);
    heap->age = ga_column_new(count, sizeof *heap->age);
    if (heap->address == NULL || heap->size == NULL || heap->type == NULL || heap->age == NULL)
        return false;

    struct ga_object_cursor cursor = {.reader = records->objects};
    for (; heap->object_count < count && ga_object_cursor_next(&cursor); heap->object_count++) {
        heap->address[heap->object_count] = cursor.address;
        heap->size[heap->object_count] = cursor.size;
        heap->type[heap->object_count] = (ga_type_id)cursor.type;
        while (ga_object_cursor_next_ref(&cursor))
            continue;
    }

    ga_array_sort(&records->regions[0], compare_regions);
    ga_array_sort(&records->regions[1], compare_regions);
    ga_array_sort(&records->survivors, compare_runs);
    uint64_t survivor_bytes = assign_ages(records, heap);
    uint64_t promoted = heap->capture.promoted_bytes;
    return promoted == GA_UNKNOWN || promoted == survivor_bytes ||
           ga_heap_warn(heap,
                        "The survivors add up to %s bytes, but the runtime counted %s as promoted.",
                        ga_units_count(survivor_bytes).text, ga_units_count(promoted).text);
}
