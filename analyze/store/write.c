#include "store/write.h"

#include "store/content_tables.h"
#include "store/finding_tables.h"
#include "store/heap_tables.h"
#include "store/line_table.h"
#include "store/profile_tables.h"
#include "store/schema.h"
#include "store/summary.h"

static bool create_schema(const struct ga_atomic_file *file, struct ga_large_tables *large,
                          struct ga_error *error) {
    struct ga_inserter inserter;
    ga_inserter_open(&inserter, file);
    ga_schema_create(&inserter);
    ga_large_tables_locate(large, &inserter);
    return ga_inserter_close(&inserter, error);
}

/* `large` is NULL for a summary. */
static bool write_small_tables(const struct ga_atomic_file *file, const struct ga_heap *heap,
                               const struct ga_analysis *analysis,
                               const struct ga_large_tables *large, struct ga_error *error) {
    struct ga_inserter inserter;
    ga_inserter_open(&inserter, file);
    if (large != NULL) {
        ga_inserter_execute(&inserter, "DROP TABLE summary_examples");
        ga_heap_tables_insert_details(&inserter, heap, &analysis->paths, large);
        ga_content_tables_insert(&inserter, heap, analysis);
    } else {
        ga_summary_replace_objects(&inserter, heap, &analysis->groups);
    }
    ga_heap_tables_insert(&inserter, heap, analysis);
    ga_finding_tables_insert(&inserter, analysis);
    ga_line_table_insert(&inserter, &heap->lines);
    ga_profile_tables_insert(&inserter, &heap->profile);
    return ga_inserter_close(&inserter, error);
}

bool ga_dump_begin(struct ga_dump_writer *writer, const struct ga_atomic_file *file,
                   const struct ga_heap *heap, unsigned jobs, struct ga_error *error) {
    *writer = (struct ga_dump_writer){.file = file, .spare_threads = (int)jobs - 1};
    if (!create_schema(file, &writer->large, error))
        return false;
    ga_large_tables_begin(&writer->large, file, heap, &writer->spare_threads);
    return true;
}

bool ga_dump_finish(struct ga_dump_writer *writer, const struct ga_analysis *analysis_or_null,
                    struct ga_error *error) {
    struct ga_large_tables *large = &writer->large;
    bool ok = ga_large_tables_finish(large, analysis_or_null, error) && analysis_or_null != NULL &&
              write_small_tables(writer->file, large->heap, analysis_or_null, large, error);
    ga_large_tables_free(large);
    return ok;
}

bool ga_dump_fill_summary(const struct ga_atomic_file *file, const struct ga_heap *heap,
                          const struct ga_analysis *analysis, struct ga_error *error) {
    return create_schema(file, &(struct ga_large_tables){0}, error) &&
           write_small_tables(file, heap, analysis, NULL, error);
}

bool ga_dump_write(const char *path, const struct ga_heap *heap, const struct ga_analysis *analysis,
                   struct ga_error *error) {
    struct ga_atomic_file file;
    if (!ga_atomic_file_open(&file, path, error))
        return false;
    struct ga_dump_writer writer;
    bool ok = ga_dump_begin(&writer, &file, heap, 1, error) &&
              ga_dump_finish(&writer, analysis, error) && ga_atomic_file_publish(&file, error);
    ga_atomic_file_close(&file);
    return ok;
}
