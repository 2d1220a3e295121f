/* This process's memory mappings. Nothing here uses malloc. */
#ifndef GA_CAPTURE_MAPPINGS_H
#define GA_CAPTURE_MAPPINGS_H

#include "base/pages.h"

#include <stdint.h>

struct ga_mapping {
    uint64_t start;
    uint64_t end;
    uint64_t offset;
    uint64_t inode;
    const char *permissions; /* starts like "rw-p" */
    char *name;              /* a path, a name such as "[stack]", or "" */
};

struct ga_mappings {
    struct ga_pages list; /* struct ga_mapping, in order of address */
    struct ga_pages text;
};

/* On failure errno says why. Free them either way. */
bool ga_mappings_read(struct ga_mappings *mappings);

void ga_mappings_free(struct ga_mappings *mappings);

#endif
