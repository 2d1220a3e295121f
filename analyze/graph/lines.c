#include "graph/lines.h"

#include <string.h>

static uint64_t key_of(const char *holder) {
    return ga_names_hash(holder, strlen(holder));
}

static bool adopt(struct ga_line_table *table, const char **text) {
    return *text == NULL || (*text = ga_names_add(&table->names, *text)) != NULL;
}

bool ga_line_table_add(struct ga_line_table *table, struct ga_source_line row) {
    uint64_t key = key_of(row.holder);
    size_t count = table->rows.count;
    bool is_first = ga_map_get(&table->first_rows, key) == GA_NONE;
    if (!is_first && strcmp(table->rows.items[count - 1].holder, row.holder) != 0)
        return true;
    return adopt(table, &row.holder) && adopt(table, &row.method) && adopt(table, &row.file) &&
           ga_array_push(&table->rows, row) &&
           (!is_first || ga_map_put(&table->first_rows, key, (uint32_t)count));
}

bool ga_line_table_note(struct ga_line_table *table, const char *text) {
    return adopt(table, &text) && ga_array_push(&table->notes, text);
}

struct ga_lines ga_line_table_find(const struct ga_line_table *table, const char *holder) {
    size_t first = ga_map_get(&table->first_rows, key_of(holder));
    size_t end = first;
    while (end < table->rows.count && strcmp(table->rows.items[end].holder, holder) == 0)
        end++;
    return (struct ga_lines){end > first ? &table->rows.items[first] : NULL, end - first};
}

void ga_line_table_free(struct ga_line_table *table) {
    ga_array_free(&table->rows);
    ga_map_free(&table->first_rows);
    ga_array_free(&table->notes);
    ga_names_free(&table->names);
    table->assemblies = 0;
}

bool ga_lines_were_searched(struct ga_lines lines) {
    for (size_t i = 0; i < lines.count; i++) {
        if (lines.items[i].action != GA_LINE_NOT_SEARCHED)
            return true;
    }
    return false;
}

const char *ga_line_action_name(enum ga_line_action action) {
    if (action == GA_LINE_ADDS)
        return "adds";
    return action == GA_LINE_REMOVES ? "removes" : "none";
}
