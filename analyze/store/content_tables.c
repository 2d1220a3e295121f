#include "store/content_tables.h"

#include "analysis/summaries/largest.h"

/* A smaller collection can mostly be counted when it is asked for, so only so many get a row. */
#define LEAST_COUNT 32
#define MOST_SMALL_COUNTS 10000
#define MOST_DUPLICATES 1000

static void insert_largest(struct ga_inserter *inserter, const struct ga_heap *heap,
                           const struct ga_analysis *analysis) {
    struct ga_largest *all = ga_largest_find(heap, &analysis->groups, &analysis->dominators);
    if (all == NULL)
        ga_inserter_fail_memory(inserter);
    for (uint32_t group = 0; all != NULL && group < analysis->groups.tree.count; group++) {
        for (size_t i = 0; i < GA_DUMP_LARGEST_OF_A_GROUP && all[group].retained[i] > 0; i++)
            ga_insert(inserter, "largest_objects", ga_value_id(group),
                      ga_value_id(all[group].objects[i]), ga_value_number(all[group].retained[i]));
    }
    free(all);
}

static void insert_counts(struct ga_inserter *inserter, const struct ga_heap *heap) {
    ga_object_id next = 0;
    size_t small = 0;
    for (size_t i = 0; i < heap->charges.count; i++) {
        const struct ga_charge *charge = &heap->charges.items[i];
        if (charge->kind != GA_CHARGE_COLLECTION || charge->object < next ||
            (charge->key < LEAST_COUNT && ++small > MOST_SMALL_COUNTS))
            continue;
        ga_insert(inserter, "entry_counts", ga_value_id(charge->object),
                  ga_value_number(charge->key));
        next = charge->object + 1;
    }
}

struct value_writer {
    struct ga_inserter *inserter;
    uint64_t strings;
    uint64_t primitives;
};

static struct ga_stored_value index_or_null(uint32_t index) {
    return ga_value_number(index == GA_NONE ? GA_UNKNOWN : index);
}

static void insert_value(void *context, const struct ga_value *value) {
    struct value_writer *writer = context;
    struct ga_stored_value stored = ga_value_text(value->text);
    if (value->form == GA_VALUE_STRING && value->position == 0) {
        ga_insert(writer->inserter, "strings", ga_value_id(value->object), stored,
                  ga_value_number((uint64_t)value->integer));
        writer->strings++;
        return;
    }
    if (value->form == GA_VALUE_INTEGER)
        stored = (struct ga_stored_value){SQLITE_INTEGER, .integer = value->integer};
    if (value->form == GA_VALUE_REAL)
        stored = (struct ga_stored_value){SQLITE_FLOAT, .real = value->real};
    ga_insert(writer->inserter, "primitives", ga_value_id(value->object),
              ga_value_number(value->position), ga_value_id(value->field), stored,
              index_or_null(value->element), index_or_null(value->slot));
    writer->primitives++;
}

static void insert_values(struct ga_inserter *inserter, const struct ga_heap *heap,
                          const struct ga_groups *groups) {
    struct value_writer writer = {.inserter = inserter};
    struct ga_value_cuts cuts = ga_values_visit(heap, insert_value, &writer);
    ga_insert(inserter, "value_summary", ga_value_number(writer.strings),
              ga_value_number(writer.primitives), ga_value_number(cuts.strings),
              ga_value_number(cuts.objects), ga_value_number(heap->values.left_out));
    ga_duplicate_list list = {0};
    if (!ga_largest_find_duplicates(heap, groups, &list))
        ga_inserter_fail_memory(inserter);
    for (size_t i = 0; i < list.count && i < MOST_DUPLICATES; i++)
        ga_insert(inserter, "duplicate_strings", ga_value_text(list.items[i].holder),
                  ga_value_id(list.items[i].first), ga_value_number(list.items[i].copies),
                  ga_value_number(list.items[i].bytes));
    ga_array_free(&list);
}

void ga_content_tables_insert(struct ga_inserter *inserter, const struct ga_heap *heap,
                              const struct ga_analysis *analysis) {
    insert_largest(inserter, heap, analysis);
    insert_counts(inserter, heap);
    if (heap->values.are_kept)
        insert_values(inserter, heap, &analysis->groups);
}
