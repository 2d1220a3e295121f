/* The small tables that describe the heap and its capture. */
#ifndef GA_STORE_HEAP_TABLES_H
#define GA_STORE_HEAP_TABLES_H

#include "store/large_tables.h"

void ga_heap_tables_insert(struct ga_inserter *inserter, const struct ga_heap *heap,
                           const struct ga_analysis *analysis);

/* Fields, methods and roots, which mean nothing without the large tables. */
void ga_heap_tables_insert_details(struct ga_inserter *inserter, const struct ga_heap *heap,
                                   const struct ga_paths *paths,
                                   const struct ga_large_tables *large);

#endif
