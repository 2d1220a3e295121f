/* Columns that line up on a terminal, in any script. */
#ifndef GA_RENDER_TEXT_TABLE_H
#define GA_RENDER_TEXT_TABLE_H

#include "render/text/page.h"

enum ga_alignment {
    GA_LEFT,
    GA_RIGHT
};

struct ga_cell {
    size_t start; /* in the table's text */
    enum ga_alignment alignment;
};

/* Set `columns`, add the cells row by row, and flush. */
struct ga_table {
    size_t columns;
    size_t indent;
    bool has_heading; /* the first row is one, and aligns as the second does */
    GA_ARRAY(struct ga_cell) cells;
    GA_ARRAY(size_t) widths;
    struct ga_text text;
};

void ga_table_cell(struct ga_table *table, enum ga_alignment alignment, const char *format, ...)
    GA_PRINTF(3);
void ga_table_cell_bytes(struct ga_table *table, enum ga_alignment alignment, const char *bytes,
                         size_t length);

/* Starts a table with this row of headings, which ends with NULL. */
struct ga_table ga_table_with_heading(const char *const *headings);

/* Moves the rows to the page. Rows added afterwards get columns that are at least as wide. */
void ga_table_flush(struct ga_table *table, struct ga_page *page);

/* Flushes and frees. */
void ga_table_finish(struct ga_table *table, struct ga_page *page);

#endif
