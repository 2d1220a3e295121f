/* Writes a dump's table of source lines. */
#ifndef GA_STORE_LINE_TABLE_H
#define GA_STORE_LINE_TABLE_H

#include "graph/lines.h"
#include "store/sqlite/inserter.h"

void ga_line_table_insert(struct ga_inserter *inserter, const struct ga_line_table *table);

#endif
