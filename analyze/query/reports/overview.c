#include "query/reports/overview.h"

#include "query/reports/ownership.h"
#include "query/rows.h"
#include "rules/origin.h"

#include <string.h>

#define TYPES_OF_EACH_RANKING 40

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

static bool read_instances(const struct ga_dump *dump, const struct ga_type_total *type, bool full,
                           struct ga_overview *overview, struct ga_error *error) {
    size_t count = overview->instances.count;
    for (size_t i = 0; i < count; i++) {
        if (strcmp(overview->instances.items[i].type, type->name) == 0)
            return true;
    }
    return (ga_array_push(&overview->instances, (struct ga_why){0}) || ga_fail_memory(error)) &&
           ga_why_read_type(dump, type, full, &overview->instances.items[count], error);
}

static bool read_retaining_types(const struct ga_dump *dump, bool full,
                                 struct ga_overview *overview, struct ga_error *error) {
    struct ga_type_list list = {0};
    struct ga_map origins = {0};
    bool ok = ga_type_list_read(dump, GA_TYPES_BY_RETAINED, &list, error) &&
              ga_ownership_read(dump, &origins, error);
    for (size_t i = 0, users = 0; ok && i < list.types.count && users < TYPES_OF_EACH_RANKING;
         i++) {
        bool is_users = ga_origin_of_name(&origins, list.types.items[i].name) == GA_ORIGIN_USER;
        users += is_users;
        if (is_users || i < TYPES_OF_EACH_RANKING)
            ok = read_instances(dump, &list.types.items[i], full, overview, error);
    }
    ga_map_free(&origins);
    ga_type_list_free(&list);
    return ok;
}

bool ga_overview_read(struct ga_source source, const ga_type_changes *changes_or_null, bool full,
                      struct ga_overview *overview, struct ga_error *error) {
    struct ga_dump dump;
    bool ok = ga_dump_open(source, &dump, error) &&
              ga_timeline_read(source, &overview->timeline, error) &&
              ga_type_list_read(&dump, GA_TYPES_BY_BYTES, &overview->types, error) &&
              read_dominators(&dump, overview, error);
    for (size_t rank = 0; ok && rank < TYPES_OF_EACH_RANKING; rank++) {
        const struct ga_type_total *type = type_at(&overview->types, changes_or_null, rank);
        if (type == NULL)
            break;
        ok = read_instances(&dump, type, full, overview, error);
    }
    ok = ok && read_retaining_types(&dump, full, overview, error);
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
