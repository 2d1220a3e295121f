#include "input/spool/objects.h"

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

/* Where the objects that came before were, in order of address. */
struct aging {
    const struct ga_spool_region *before;
    const struct ga_spool_region *after;
    size_t run;
};

static struct ga_age age_at(const struct ga_spool_records *records, struct aging *last,
                            uint64_t address) {
    const struct ga_spool_survivors *runs = records->survivors.items;
    size_t count = records->survivors.count;
    while (last->run < count && runs[last->run].new_start + runs[last->run].length <= address)
        last->run++;
    const struct ga_spool_survivors *run =
        last->run < count && runs[last->run].new_start <= address ? &runs[last->run] : NULL;
    const struct ga_spool_region *before = last->before =
        find_region(&records->regions[0], last->before,
                    run ? address - run->new_start + run->old_start : address);
    const struct ga_spool_region *after = last->after =
        find_region(&records->regions[1], last->after, address);
    struct ga_age age = {.gen = after ? after->gen : GA_GEN_UNKNOWN,
                         .space = after ? after->space : GA_SPACE_ORDINARY};
    /* The special spaces may not be listed before, and do not age. */
    age.gen_before =
        before ? before->gen : (age.space != GA_SPACE_ORDINARY ? age.gen : GA_GEN_UNKNOWN);
    age.survivor = run != NULL && age.gen_before < GA_GEN_OLDEST;
    return age;
}

bool ga_spool_objects_replace_addresses(const struct ga_spool_records *records,
                                        struct ga_heap *heap) {
    /* Memory that has been touched is cheaper than new memory. */
    heap->type = reallocarray(heap->address, (size_t)heap->object_count + 1, sizeof *heap->type);
    if (heap->type == NULL)
        return false;
    heap->address = NULL;
    heap->short_size = ga_column_new(heap->object_count, sizeof *heap->short_size);
    struct ga_object_cursor cursor = ga_object_cursor_start(records);
    for (ga_object_id id = 0;
         heap->short_size && id < heap->object_count && ga_object_cursor_skip(&cursor); id++) {
        heap->type[id] = (ga_type_id)cursor.type;
        heap->short_size[id] = ga_size_shorten(cursor.size);
    }
    return heap->short_size != NULL;
}

bool ga_spool_objects_make(struct ga_spool_records *records, struct ga_heap *heap) {
    size_t count = records->object_count;
    bool is_whole = !records->for_census;
    heap->address = ga_column_new(count, sizeof *heap->address);
    heap->size = is_whole ? ga_column_new(count, sizeof *heap->size) : NULL;
    heap->type = is_whole ? ga_column_new(count, sizeof *heap->type) : NULL;
    heap->age = ga_column_new(count, sizeof *heap->age);
    if (heap->address == NULL || heap->age == NULL ||
        (is_whole && (heap->size == NULL || heap->type == NULL)))
        return false;
    ga_array_sort(&records->regions[0], compare_regions);
    ga_array_sort(&records->regions[1], compare_regions);
    ga_array_sort(&records->survivors, compare_runs);
    struct ga_object_cursor cursor = ga_object_cursor_start(records);
    struct aging aging = {0};
    uint64_t survivor_bytes = 0;
    while (heap->object_count < count && ga_object_cursor_skip(&cursor)) {
        ga_object_id id = heap->object_count++;
        heap->address[id] = cursor.address;
        heap->age[id] = age_at(records, &aging, cursor.address);
        survivor_bytes += heap->age[id].survivor ? cursor.size : 0;
        if (is_whole) {
            heap->size[id] = cursor.size;
            heap->type[id] = (ga_type_id)cursor.type;
        }
    }
    uint64_t promoted = heap->capture.promoted_bytes;
    return promoted == GA_UNKNOWN || promoted == survivor_bytes ||
           ga_heap_warn(heap,
                        "The survivors add up to %s bytes, but the runtime counted %s as promoted.",
                        ga_units_count(survivor_bytes).text, ga_units_count(promoted).text);
}
