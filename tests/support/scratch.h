/* A scratch folder for a test. A failure fails the test. */
#ifndef GA_SUPPORT_SCRATCH_H
#define GA_SUPPORT_SCRATCH_H

#include <stddef.h>

struct ga_scratch {
    char folder[256];
    char path[300]; /* an unused name in it */
};

struct ga_scratch ga_scratch_create(void);

/* How many files it holds, hidden ones too. */
size_t ga_scratch_count(const struct ga_scratch *scratch);

/* Removes `path` and the folder, which must hold nothing else. */
void ga_scratch_remove(const struct ga_scratch *scratch);

#endif
