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
    uint64_t anonymous;      /* its resident bytes that are of no file; see ga_mappings_measure */
    const char *permissions; /* starts like "rw-p" */
    char *name;              /* a path, a name such as "[stack]", or "" */
};

struct ga_mappings {
    struct ga_pages list; /* struct ga_mapping, in order of address */
    struct ga_pages text;
};

/* On failure errno says why. Free them either way. */
bool ga_mappings_read(struct ga_mappings *mappings);

/* The same, with `anonymous`, for which the kernel reads every page table. Only a clone may
 * call it, as it can leave a descriptor open. */
bool ga_mappings_measure(struct ga_mappings *mappings);

/* The one that has this address, or NULL. */
const struct ga_mapping *ga_mappings_find(const struct ga_mappings *mappings, uint64_t address);

/* After ga_mappings_measure: how many of these bytes are on private pages that are resident. */
uint64_t ga_mappings_resident(uint64_t start, uint64_t length);

/* The same for a shared mapping. Under a seccomp filter only its size is known. */
uint64_t ga_mappings_resident_shared(const struct ga_mapping *mapping);

void ga_mappings_free(struct ga_mappings *mappings);

#endif
