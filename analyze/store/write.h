/* Writes a dump. */
#ifndef GA_STORE_WRITE_H
#define GA_STORE_WRITE_H

#include "analysis/analysis.h"
#include "store/atomic_file.h"

/* Writes to a private file beside `path`, with mode 0600, and gives it that name only when it is
 * whole and on disk. Never replaces a file or follows a link. A failure leaves nothing behind. */
bool ga_dump_write(const char *path, const struct ga_heap *heap, const struct ga_analysis *analysis,
                   struct ga_error *error);

/* Only writes, to an empty atomic file. */
bool ga_dump_fill(const struct ga_atomic_file *file, const struct ga_heap *heap,
                  const struct ga_analysis *analysis, struct ga_error *error);

#endif
