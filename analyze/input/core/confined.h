/* Runs work that may crash, hang or run away in a child process, with limits. */
#ifndef GA_INPUT_CORE_CONFINED_H
#define GA_INPUT_CORE_CONFINED_H

#include "base/error.h"

#include <stddef.h>
#include <stdint.h>

struct ga_confinement {
    unsigned cpu_seconds;
    unsigned seconds;
    uint64_t memory_bytes; /* more than this process has now; mapped files do not count */
};

enum ga_confined_end {
    GA_CONFINED_DONE,
    GA_CONFINED_FAILED, /* the error is the work's own, or says that there is no child */
    GA_CONFINED_STOPPED /* the error is a phrase: "crashed (Segmentation fault)" */
};

/* The `size` bytes of the result are copied back from the child. */
enum ga_confined_end
ga_confined_run(struct ga_confinement limits,
                bool (*work)(const void *argument, void *result, struct ga_error *error),
                const void *argument, void *result, size_t size, struct ga_error *error);

#endif
