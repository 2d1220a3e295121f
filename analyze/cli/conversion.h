/* From a heap to the tables of a dump, with as many threads as the machine can spare. */
#ifndef GA_CLI_CONVERSION_H
#define GA_CLI_CONVERSION_H

#include "cli/progress.h"
#include "graph/heap.h"
#include "store/atomic_file.h"

struct ga_conversion {
    bool summary;
    uint64_t jobs;           /* 0 or GA_UNKNOWN for the default */
    bool beside_application; /* so that the default leaves it half of the cores */
    bool shows_report;       /* on stdout, before the objects are written */
    bool finds_lines;
    const char *symbols; /* where to look for those; may be NULL */
};

/* Analyses the heap and fills an empty file. */
bool ga_conversion_run(struct ga_conversion conversion, struct ga_heap *heap,
                       const struct ga_atomic_file *file, struct ga_progress *progress,
                       struct ga_error *error);

#endif
