/* The tables that say what is in objects: where `inspect` starts, and the values if there are any.
 */
#ifndef GA_STORE_CONTENT_TABLES_H
#define GA_STORE_CONTENT_TABLES_H

#include "analysis/analysis.h"
#include "store/sqlite/inserter.h"

void ga_content_tables_insert(struct ga_inserter *inserter, const struct ga_heap *heap,
                              const struct ga_analysis *analysis);

#endif
