/* Who allocated what grew between two dumps, from their samples of live objects. */
#ifndef GA_QUERY_SERIES_ALLOCATORS_H
#define GA_QUERY_SERIES_ALLOCATORS_H

#include "base/array.h"
#include "query/open.h"

/* Both figures are what it has more of in the new dump. */
struct ga_allocator {
    const char *method; /* see ga_profile_method */
    uint64_t bytes;     /* an estimate */
    uint64_t samples;
};

typedef GA_ARRAY(struct ga_allocator) ga_allocator_list;

/* Fills an empty list with the methods whose live objects grew, most first. Both dumps must have
 * such samples, or else everything would look new. */
bool ga_allocators_read(const struct ga_dump *old, const struct ga_dump *new,
                        struct ga_names *names, ga_allocator_list *list, struct ga_error *error);

#endif
