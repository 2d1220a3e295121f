/* The small tables that describe the heap and its capture. */
#ifndef GA_DUMP_HEAP_TABLES_H
#define GA_DUMP_HEAP_TABLES_H

#include "dump/large_tables.h"

void ga_heap_tables_insert(struct ga_inserter *inserter, const struct ga_heap *heap,
                           const struct ga_analysis *analysis, const struct ga_large_tables *large);

#endif
