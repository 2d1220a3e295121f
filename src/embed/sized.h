/* Reads a struct of genaware.h from a host that was compiled with an older or a newer header. */
#ifndef GA_EMBED_SIZED_H
#define GA_EMBED_SIZED_H

#include <stdbool.h>
#include <stddef.h>
#include <string.h>

/* A `struct_size` above this was never set. */
#define GA_SIZED_MAX 4096

/* Members that the host does not know become zero. False if `given` is NULL or ends before
 * `needed`, the offset of the first optional member. */
static inline bool ga_sized_copy(void *copy, size_t size, const void *given, size_t needed) {
    size_t given_size = given != NULL ? *(const size_t *)given : 0;
    if (given_size < needed || given_size > GA_SIZED_MAX)
        return false;
    memset(copy, 0, size);
    memcpy(copy, given, given_size < size ? given_size : size);
    return true;
}

#endif
