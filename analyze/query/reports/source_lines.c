#include "query/reports/source_lines.h"

#include "query/rows.h"

#include <string.h>

static enum ga_line_action action_named(const char *name) {
    enum ga_line_action action = GA_LINE_ADDS;
    while (action < GA_LINE_NONE && strcmp(name, ga_line_action_name(action)) != 0)
        action++;
    return action;
}

bool ga_source_lines_read(const struct ga_dump *dump, struct ga_line_table *table,
                          struct ga_error *error) {
    if (!ga_dump_has_column(dump, "source_lines", "holder"))
        return true;
    size_t earlier = table->rows.count;
    struct ga_rows rows = ga_rows_open(
        dump, &table->names, "SELECT holder, action, method, file, line FROM source_lines");
    while (ga_rows_next(&rows)) {
        struct ga_source_line row = {.holder = ga_rows_name(&rows)};
        row.action = action_named(ga_rows_name(&rows));
        row.method = ga_rows_name(&rows);
        row.file = ga_rows_text(&rows);
        row.line = (uint32_t)ga_rows_count(&rows);
        struct ga_lines known = ga_line_table_find(table, row.holder);
        if (known.count == 0 ||
            (known.items >= table->rows.items + earlier && known.count < (size_t)2 * GA_MOST_LINES))
            ga_rows_keep(&rows, ga_line_table_add(table, row));
    }
    return ga_rows_close(&rows, error);
}

static bool add_to_list(const struct ga_line_table *table, ga_finding_list *list) {
    for (size_t number = 0; number < list->count; number++) {
        struct ga_finding *finding = &list->items[number];
        for (size_t i = 0; i < finding->holders.count; i++) {
            struct ga_lines lines = ga_line_table_find(table, finding->holders.items[i]);
            for (size_t j = 0; j < lines.count; j++) {
                if (!ga_array_push(&finding->lines, lines.items[j]))
                    return false;
            }
        }
    }
    return true;
}

bool ga_source_lines_of_findings(const struct ga_dump *dump, struct ga_conclusions *conclusions,
                                 struct ga_error *error) {
    return ga_source_lines_read(dump, &conclusions->lines, error) &&
           ((add_to_list(&conclusions->lines, &conclusions->findings) &&
             add_to_list(&conclusions->lines, &conclusions->retainers)) ||
            ga_fail_memory(error));
}
