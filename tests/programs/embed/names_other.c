#include "names.h"

struct node {
    void *there_first;
    void *there_second;
};

struct hidden {
    struct node *node;
    void *private_part; /* holder */
};

static void *cache; /* holder */

opaque_t *names_other(void) {
    static struct hidden hidden;
    static struct shared shared;
    toy_old(&shared, sizeof shared, "struct shared");
    TOY_GLOBAL(cache, "cache (names_other.c)");
    return &hidden;
}
