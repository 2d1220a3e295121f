/* The tables and indexes that have a row for each object or reference. They are written as pages,
 * which is several times faster than the best use of libsqlite3. */
#ifndef GA_STORE_LARGE_TABLES_H
#define GA_STORE_LARGE_TABLES_H

#include "analysis/analysis.h"
#include "analysis/summaries/crossings.h"
#include "store/sqlite/inserter.h"

#define GA_LARGE_TREE_COUNT 6

struct ga_large_tables {
    uint32_t root_pages[GA_LARGE_TREE_COUNT];
    /* What is gathered on the way, for the small tables. */
    struct ga_crossings crossings;
    GA_ARRAY(const char *) methods;
};

/* Finds the empty trees, once the schema is there. */
void ga_large_tables_locate(struct ga_large_tables *tables, struct ga_inserter *inserter);

/* Fills them. No inserter may be open on the atomic file. */
bool ga_large_tables_write(struct ga_large_tables *tables, const struct ga_atomic_file *file,
                           const struct ga_heap *heap, const struct ga_analysis *analysis,
                           struct ga_error *error);

void ga_large_tables_free(struct ga_large_tables *tables);

#endif
