#include "query/reports/overview.h"

#include "query/rows.h"

#include <string.h>

static bool read_dominators(const struct ga_dump *dump, struct ga_overview *overview,
                            struct ga_error *error) {
    struct ga_rows rows = ga_rows_open(
        dump, &overview->names,
        "SELECT d.parent_id, t.name, d.holder, d.objects, d.bytes, d.retained"
        " FROM dominator_groups d LEFT JOIN types t ON t.id = d.type_id ORDER BY d.id");
    while (ga_rows_next(&rows)) {
        uint64_t parent_id = ga_rows_number(&rows);
        struct ga_dominator_row row = {.type = ga_rows_name(&rows)};
        row.parent = parent_id == GA_UNKNOWN ? GA_NONE : (uint32_t)(parent_id - 1);
        row.holder = ga_rows_text(&rows);
        row.objects = ga_rows_count(&rows);
        row.bytes = ga_rows_count(&rows);
        row.retained = ga_rows_count(&rows);
        if (row.parent != GA_NONE && row.parent >= overview->dominators.count)
            ga_rows_reject(&rows, "its dominator groups are not a tree");
        ga_rows_keep(&rows, ga_array_push(&overview->dominators, row));
    }
    return ga_rows_close(&rows, error);
}

/* The type with this rank among those to explain, or NULL. */
static const struct ga_type_total *type_at(const struct ga_type_list *list,
                                           const ga_type_changes *changes, size_t rank) {
    if (changes == NULL)
        return rank < list->types.count ? &list->types.items[rank] : NULL;
    if (rank >= changes->count || ga_bytes_delta(&changes->items[rank].amounts) <= 0)
        return NULL;
    for (size_t i = 0; i < list->types.count; i++) {
        if (strcmp(list->types.items[i].name, changes->items[rank].type) == 0)
            return &list->types.items[i];
    }
    return NULL;
}

bool ga_overview_read(struct ga_source source, const ga_type_changes *changes_or_null, bool full,
                      struct ga_overview *overview, struct ga_error *error) {
    struct ga_dump dump;
    bool ok = ga_dump_open(source, &dump, error) &&
              ga_timeline_read(source, &overview->timeline, error) &&
              ga_type_list_read(&dump, GA_TYPES_BY_BYTES, &overview->types, error) &&
              read_dominators(&dump, overview, error);
    for (size_t rank = 0; ok && rank < GA_OVERVIEW_TYPES; rank++) {
        const struct ga_type_total *type = type_at(&overview->types, changes_or_null, rank);
        if (type == NULL)
            break;
        ok = (ga_array_push(&overview->instances, (struct ga_why){0}) || ga_fail_memory(error)) &&
             ga_why_read_type(&dump, type, full, &overview->instances.items[rank], error);
    }
    ga_dump_close(&dump);
    return ok;
}

void ga_overview_free(struct ga_overview *overview) {
    for (size_t i = 0; i < overview->instances.count; i++)
        ga_why_free(&overview->instances.items[i]);
    ga_array_free(&overview->instances);
    ga_array_free(&overview->dominators);
    ga_type_list_free(&overview->types);
    ga_timeline_free(&overview->timeline);
    ga_names_free(&overview->names);
}
