#include "render/text/table.h"

#include "format/escape.h"

#include <stdarg.h>
#include <stdio.h>

/* A wider cell pushes its own row out, rather than every row. */
enum {
    WIDEST_COLUMN = 80
};

void ga_table_cell_bytes(struct ga_table *table, enum ga_alignment alignment, const char *bytes,
                         size_t length) {
    if (!ga_array_push(&table->cells, (struct ga_cell){table->text.bytes.count, alignment}))
        table->text.failed = true;
    ga_escape_terminal_bytes(&table->text, bytes, length);
    ga_text_add_bytes(&table->text, "", 1);
}

void ga_table_cell(struct ga_table *table, enum ga_alignment alignment, const char *format, ...) {
    char *content;
    va_list values;
    va_start(values, format);
    int length = vasprintf(&content, format, values);
    va_end(values);
    if (length < 0) {
        table->text.failed = true;
        return;
    }
    ga_table_cell_bytes(table, alignment, content, (size_t)length);
    free(content);
}

struct ga_table ga_table_with_heading(const char *const *headings) {
    struct ga_table table = {.has_heading = true};
    for (; headings[table.columns] != NULL; table.columns++)
        ga_table_cell(&table, GA_LEFT, "%s", headings[table.columns]);
    return table;
}

static const char *content_of(const struct ga_table *table, size_t cell) {
    return ga_text_string(&table->text) + table->cells.items[cell].start;
}

static bool measure(struct ga_table *table) {
    while (table->widths.count < table->columns) {
        if (!ga_array_push(&table->widths, 0))
            return false;
    }
    for (size_t i = 0; i < table->cells.count; i++) {
        size_t width = ga_escape_width(content_of(table, i));
        size_t *widest = &table->widths.items[i % table->columns];
        if (width > *widest && width <= WIDEST_COLUMN)
            *widest = width;
    }
    return true;
}

static void add_cell(const struct ga_table *table, size_t cell, struct ga_page *page) {
    size_t column = cell % table->columns;
    bool heading = table->has_heading && cell < table->columns;
    size_t model =
        heading && cell + table->columns < table->cells.count ? cell + table->columns : cell;
    size_t width = ga_escape_width(content_of(table, cell));
    size_t spare = table->widths.items[column] > width ? table->widths.items[column] - width : 0;
    size_t before = table->cells.items[model].alignment == GA_RIGHT ? spare : 0;

    ga_page_add(page, "%*s", (int)(before + (column == 0 ? table->indent : 2)), "");
    ga_page_styled(page, heading ? GA_STYLE_STRONG : GA_STYLE_PLAIN, "%s", content_of(table, cell));
    if (column + 1 == table->columns)
        ga_page_end_line(page);
    else
        ga_page_add(page, "%*s", (int)(spare - before), "");
}

void ga_table_flush(struct ga_table *table, struct ga_page *page) {
    if (table->text.failed || !measure(table)) {
        page->text.failed = true;
        return;
    }
    for (size_t i = 0; i < table->cells.count; i++)
        add_cell(table, i, page);
    table->has_heading = false;
    table->cells.count = 0;
    ga_text_truncate(&table->text, 0);
}

void ga_table_finish(struct ga_table *table, struct ga_page *page) {
    ga_table_flush(table, page);
    ga_array_free(&table->cells);
    ga_array_free(&table->widths);
    ga_text_free(&table->text);
    *table = (struct ga_table){0};
}
