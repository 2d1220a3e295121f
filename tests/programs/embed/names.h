/* The three parts of the host that tests names from debug information. In each, a young object's
 * type is the name that its holder should get, and a comment marks where that is declared. */
#ifndef NAMES_H
#define NAMES_H

#include "toy.h"

struct shared {
    long id;
    void *in_header; /* holder */
};

typedef struct hidden opaque_t;

/* The library defines it, and the program uses it. */
extern struct shared library_globals; /* holder */

/* Each returns an object for its caller to report, with a reference at offset 8. */
opaque_t *names_other(void);
void *names_library(void);

#endif
