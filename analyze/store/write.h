/* Writes a dump. */
#ifndef GA_STORE_WRITE_H
#define GA_STORE_WRITE_H

#include "store/large_tables.h"

/* Writes to a private file beside `path`, with mode 0600, and gives it that name only when it is
 * whole and on disk. Never replaces a file or follows a link. A failure leaves nothing behind. */
bool ga_dump_write(const char *path, const struct ga_heap *heap, const struct ga_analysis *analysis,
                   struct ga_error *error);

/* The rest only write, to an empty atomic file. */

struct ga_dump_writer {
    const struct ga_atomic_file *file;
    atomic_int spare_threads;
    struct ga_large_tables large;
};

/* With more than one job, it starts to write what needs no analysis, and the heap's objects and
 * references must no longer change. The bytes of the dump do not depend on the jobs. After a
 * success, and only then, ga_dump_finish must follow. */
bool ga_dump_begin(struct ga_dump_writer *writer, const struct ga_atomic_file *file,
                   const struct ga_heap *heap, unsigned jobs, struct ga_error *error);

/* Without an analysis it only cleans up and fails, leaving the error as it is. */
bool ga_dump_finish(struct ga_dump_writer *writer, const struct ga_analysis *analysis_or_null,
                    struct ga_error *error);

/* A dump without the objects and their references. See summary.h for bounding its size. */
bool ga_dump_fill_summary(const struct ga_atomic_file *file, const struct ga_heap *heap,
                          const struct ga_analysis *analysis, struct ga_error *error);

#endif
