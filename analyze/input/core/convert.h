/* Turns a core into a spool, with the walk and the naming of a capture. It uses the DAC, and leaves
 * cleaning up to the end of the process. */
#ifndef GA_INPUT_CORE_CONVERT_H
#define GA_INPUT_CORE_CONVERT_H

#include "input/core/memory.h"

/* What a spool has no record for. */
struct ga_core_outcome {
    struct ga_error loss; /* what is missing from the spool; empty if nothing is */
};

bool ga_core_convert(const struct ga_core_memory *memory, int fd, uint64_t size_limit,
                     bool with_values, struct ga_core_outcome *outcome, struct ga_error *error);

#endif
