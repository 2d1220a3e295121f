#include "query/objects/edge_list.h"

#include "query/rows.h"

#include <string.h>

static const char *name_field(struct ga_names *names, const char *owner, const char *field) {
    if (field == NULL)
        return ga_names_format(names, "%s (unnamed field)", owner);
    if (strcmp(field, "[]") == 0)
        return owner;
    return ga_names_format(names, "%s%s%s", owner, field[0] == '(' ? " " : ".", field);
}

static bool read_part(struct ga_rows *rows, struct ga_edge_list *list, struct ga_map *by_name) {
    const char *owner = ga_rows_name(rows);
    const char *name = name_field(&list->names, owner, ga_rows_text(rows));
    struct ga_edge_part part = {.src_type = ga_rows_name(rows)};
    part.dst_type = ga_rows_name(rows);
    part.src_gen = ga_rows_number(rows);
    part.dst_gen = ga_rows_number(rows);
    part.refs = ga_rows_count(rows);
    part.objects = ga_rows_count(rows);
    part.bytes = ga_rows_count(rows);
    if (name == NULL)
        return false;

    uint32_t index = ga_map_get(by_name, (uintptr_t)name);
    if (index == GA_NONE) {
        index = (uint32_t)list->fields.count;
        if (!ga_map_put(by_name, (uintptr_t)name, index) ||
            !ga_array_push(&list->fields, (struct ga_edge_field){.name = name}))
            return false;
    }
    struct ga_edge_field *field = &list->fields.items[index];
    field->refs += part.refs;
    field->bytes += part.bytes;
    return ga_array_push(&field->parts, part);
}

static int compare_fields(const void *left, const void *right) {
    const struct ga_edge_field *a = left;
    const struct ga_edge_field *b = right;
    int order = GA_ORDER(b->refs, a->refs);
    if (order == 0)
        order = GA_ORDER(b->bytes, a->bytes);
    return order != 0 ? order : strcmp(a->name, b->name);
}

bool ga_edge_list_read(const struct ga_dump *dump, struct ga_edge_list *list,
                       struct ga_error *error) {
    struct ga_map by_name = {0};
    struct ga_rows rows = ga_rows_open(
        dump, &list->names,
        "SELECT coalesce(owner, src_type), field, src_type, dst_type, src_gen, dst_gen, refs,"
        " objects, bytes FROM cross_gen_fields ORDER BY refs DESC, bytes DESC, rowid");
    while (ga_rows_next(&rows))
        ga_rows_keep(&rows, read_part(&rows, list, &by_name));
    ga_map_free(&by_name);
    ga_array_sort(&list->fields, compare_fields);
    return ga_rows_close(&rows, error);
}

void ga_edge_list_free(struct ga_edge_list *list) {
    for (size_t i = 0; i < list->fields.count; i++)
        ga_array_free(&list->fields.items[i].parts);
    ga_array_free(&list->fields);
    ga_names_free(&list->names);
}
