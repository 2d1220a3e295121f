/* The tables and indexes that have a row for each object or reference. They are written as pages,
 * which is several times faster than the best use of libsqlite3. */
#ifndef GA_STORE_LARGE_TABLES_H
#define GA_STORE_LARGE_TABLES_H

#include "analysis/analysis.h"
#include "store/sqlite/inserter.h"
#include "store/sqlite/pager.h"

#define GA_LARGE_TREE_COUNT 6

struct ga_large_tables {
    const struct ga_heap *heap;
    uint32_t root_pages[GA_LARGE_TREE_COUNT];
    struct ga_pager pages;
    struct ga_task task;
    bool lacked_memory;
    GA_ARRAY(const char *) methods; /* gathered on the way, for the small tables */
};

/* Finds the empty trees, once the schema is there. */
void ga_large_tables_locate(struct ga_large_tables *tables, struct ga_inserter *inserter);

/* These two fill them, and no inserter may be open on the file in between. With a thread to spare,
 * the first starts on those that need only the heap. The pages are the same either way. Without an
 * analysis, the second only cleans up and fails, leaving the error as it is. */
void ga_large_tables_begin(struct ga_large_tables *tables, const struct ga_atomic_file *file,
                           const struct ga_heap *heap, atomic_int *spare_threads);
bool ga_large_tables_finish(struct ga_large_tables *tables,
                            const struct ga_analysis *analysis_or_null, struct ga_error *error);

void ga_large_tables_free(struct ga_large_tables *tables);

#endif
