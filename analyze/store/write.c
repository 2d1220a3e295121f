#include "store/write.h"

#include "store/content_tables.h"
#include "store/finding_tables.h"
#include "store/heap_tables.h"
#include "store/line_table.h"
#include "store/profile_tables.h"
#include "store/schema.h"

static bool create_schema(const struct ga_atomic_file *file, struct ga_large_tables *large,
                          struct ga_error *error) {
    struct ga_inserter inserter;
    ga_inserter_open(&inserter, file);
    ga_schema_create(&inserter);
    ga_large_tables_locate(large, &inserter);
    return ga_inserter_close(&inserter, error);
}

static bool write_small_tables(const struct ga_atomic_file *file, const struct ga_heap *heap,
                               const struct ga_analysis *analysis,
                               const struct ga_large_tables *large, struct ga_error *error) {
    struct ga_inserter inserter;
    ga_inserter_open(&inserter, file);
    ga_heap_tables_insert(&inserter, heap, analysis, large);
    ga_finding_tables_insert(&inserter, analysis);
    ga_content_tables_insert(&inserter, heap, analysis);
    ga_line_table_insert(&inserter, &heap->lines);
    ga_profile_tables_insert(&inserter, &heap->profile);
    return ga_inserter_close(&inserter, error);
}

bool ga_dump_fill(const struct ga_atomic_file *file, const struct ga_heap *heap,
                  const struct ga_analysis *analysis, struct ga_error *error) {
    struct ga_large_tables large = {0};
    bool ok = create_schema(file, &large, error) &&
              ga_large_tables_write(&large, file, heap, analysis, error) &&
              write_small_tables(file, heap, analysis, &large, error);
    ga_large_tables_free(&large);
    return ok;
}

bool ga_dump_write(const char *path, const struct ga_heap *heap, const struct ga_analysis *analysis,
                   struct ga_error *error) {
    struct ga_atomic_file file;
    if (!ga_atomic_file_open(&file, path, error))
        return false;
    bool ok = ga_dump_fill(&file, heap, analysis, error) && ga_atomic_file_publish(&file, error);
    ga_atomic_file_close(&file);
    return ok;
}
