#include "input/common/foreign_heap.h"

#include "base/units.h"
#include "graph/column.h"

/* Ids have 32 bits, and the analyses need a few above the last. */
#define MOST_ITEMS 4000000000U

enum {
    LARGE_GENERATION = 3,
    PINNED_GENERATION = 4
};

struct ga_capture_info ga_foreign_unknown_capture(void) {
    return (struct ga_capture_info){.pid = GA_UNKNOWN,
                                    .collection = GA_UNKNOWN,
                                    .gen = GA_UNKNOWN,
                                    .promoted_bytes = GA_UNKNOWN,
                                    .pause_us = GA_UNKNOWN,
                                    .capture_us = GA_UNKNOWN};
}

bool ga_foreign_allocate(const struct ga_input_file *file, uint64_t objects, uint64_t refs,
                         struct ga_heap *heap, struct ga_error *error) {
    if (objects > MOST_ITEMS || refs > MOST_ITEMS)
        return ga_fail(error, "%s is too large: the limit is %s objects, and as many references",
                       file->path, ga_units_count(MOST_ITEMS).text);
    if (!(heap->plain_addresses = ga_column_new(objects, sizeof *heap->plain_addresses)) ||
        !ga_heap_allocate(heap, objects, refs))
        return ga_fail_memory(error);
    struct ga_age *ages = heap->age;
    for (uint64_t i = 0; i < objects; i++)
        ages[i] = (struct ga_age){.gen = GA_GEN_UNKNOWN, .gen_before = GA_GEN_UNKNOWN};
    return true;
}

bool ga_foreign_add_field(struct ga_heap *heap, const char *name, uint32_t flags, ga_field_id *id) {
    *id = (ga_field_id)heap->fields.count;
    return ga_array_push(&heap->fields, (struct ga_field){name, GA_NONE, GA_NONE, flags});
}

static int compare_ranges(const void *a, const void *b) {
    return GA_ORDER(((const struct ga_foreign_range *)a)->start,
                    ((const struct ga_foreign_range *)b)->start);
}

static struct ga_age age_of(unsigned generation) {
    uint8_t gen = generation < GA_GEN_OLDEST ? generation : GA_GEN_OLDEST;
    struct ga_age age = {.gen = gen, .gen_before = gen};
    if (generation >= LARGE_GENERATION)
        age.space = generation == PINNED_GENERATION ? GA_SPACE_PINNED : GA_SPACE_LARGE;
    return age;
}

bool ga_foreign_set_ages(struct ga_heap *heap, ga_foreign_range_list *ranges) {
    ga_array_sort(ranges, compare_ranges);
    const uint64_t *addresses = heap->plain_addresses;
    struct ga_age *ages = heap->age;
    uint32_t count = heap->object_count;
    bool any = false;
    ga_object_id object = 0;
    for (size_t i = 0; i < ranges->count; i++) {
        struct ga_foreign_range range = ranges->items[i];
        struct ga_age age = age_of(range.generation);
        while (object < count && addresses[object] < range.start)
            object++;
        for (; object < count && addresses[object] < range.end; object++) {
            ages[object] = age;
            any = true;
        }
    }
    return any;
}

bool ga_foreign_warn_of_format(struct ga_heap *heap, const char *format, bool has_generations) {
    return ga_heap_warn(heap, "A %s has no instance field names, so holders are types.%s", format,
                        has_generations ? ""
                                        : " This one has no generations either, so the report "
                                          "gives the largest retainers.");
}
