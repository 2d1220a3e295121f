#include "query/objects/type_list.h"

#include "query/rows.h"

#include <string.h>

static int compare_by(const void *left, const void *right, void *context) {
    const struct ga_type_total *a = left;
    const struct ga_type_total *b = right;
    enum ga_type_order by = *(enum ga_type_order *)context;
    int order = by == GA_TYPES_BY_OBJECTS    ? GA_ORDER(b->objects, a->objects)
                : by == GA_TYPES_BY_RETAINED ? GA_ORDER(b->retained, a->retained)
                                             : 0;
    if (order == 0)
        order = GA_ORDER(b->bytes, a->bytes);
    return order != 0 ? order : strcmp(a->name, b->name);
}

static void read_part(struct ga_rows *rows, struct ga_type_list *list) {
    const char *name = ga_rows_name(rows);
    if (list->types.count == 0 || list->types.items[list->types.count - 1].name != name) {
        struct ga_type_total fresh = {.name = name, .first_part = list->parts.count};
        if (!ga_rows_keep(rows, ga_array_push(&list->types, fresh)))
            return;
    }
    struct ga_type_part part = {.gen = ga_rows_number(rows)};
    part.space = ga_rows_number(rows);
    part.objects = ga_rows_count(rows);
    part.bytes = ga_rows_count(rows);
    part.retained = ga_rows_count(rows);

    struct ga_type_total *total = &list->types.items[list->types.count - 1];
    total->objects += part.objects;
    total->bytes += part.bytes;
    total->retained += part.retained;
    total->live_objects += ga_rows_count(rows);
    total->live_bytes += ga_rows_count(rows);
    total->part_count += ga_rows_keep(rows, ga_array_push(&list->parts, part));
}

bool ga_type_list_read(const struct ga_dump *dump, enum ga_type_order order,
                       struct ga_type_list *list, struct ga_error *error) {
    struct ga_rows rows =
        ga_rows_open(dump, &list->names,
                     "SELECT type, gen, space, sum(objects), sum(bytes), sum(retained),"
                     " sum(live_objects), sum(live_bytes) FROM type_stats"
                     " GROUP BY type, gen, space ORDER BY type, gen, space");
    while (ga_rows_next(&rows))
        read_part(&rows, list);
    if (list->types.count > 1)
        qsort_r(list->types.items, list->types.count, sizeof *list->types.items, compare_by,
                &order);
    return ga_rows_close(&rows, error);
}

void ga_type_list_free(struct ga_type_list *list) {
    ga_array_free(&list->types);
    ga_array_free(&list->parts);
    ga_names_free(&list->names);
}
