/* From the names of holders to the lines that add to them and remove from them. */
#ifndef GA_INPUT_ASSEMBLY_HOLDER_LINES_H
#define GA_INPUT_ASSEMBLY_HOLDER_LINES_H

#include "graph/lines.h"
#include "input/assembly/assembly_file.h"

struct ga_line_query {
    const char *holder;
    /* Where it is the head of a linked list, the nodes' type and their link; else NULL. */
    const char *node_type;
    const char *link;
};

/* Gives each holder at least one row in the table. False when memory runs out. */
bool ga_holder_lines_find(const struct ga_assembly_file *files, size_t file_count,
                          const struct ga_line_query *queries, size_t query_count,
                          struct ga_line_table *table);

/* The part of a holder's name that may name a field: "Shop.Scope.s_current" of
 * "stack of Shop.Program.Main -> Shop.Scope.s_current". */
const char *ga_holder_lines_subject(const char *holder);

#endif
