#include "store/line_table.h"

void ga_line_table_insert(struct ga_inserter *inserter, const struct ga_line_table *table) {
    for (size_t i = 0; i < table->rows.count; i++) {
        const struct ga_source_line *row = &table->rows.items[i];
        if (row->action != GA_LINE_NOT_SEARCHED)
            ga_insert(inserter, "source_lines", ga_value_text(row->holder),
                      ga_value_text(ga_line_action_name(row->action)), ga_value_text(row->method),
                      ga_value_text(row->file),
                      ga_value_number(row->file ? row->line : GA_UNKNOWN));
    }
}
