#include "names.h"

#include <stdio.h>

/* The program has other types of this name, which must not get in the way. */
struct entry {
    void *in_library; /* holder */
};

struct library_only {
    void (*call)(void);
    void *elsewhere; /* holder */
};

struct shared library_globals; /* holder */
static void *library_static;   /* holder */

static void on_library_event(void) {
    puts("event");
}

void *names_library(void) {
    static struct entry entry;
    static struct library_only only;
    toy_old(&entry, sizeof entry, "struct entry")->function = on_library_event;
    TOY_MEMBER(&entry, in_library, "struct entry.in_library");
    TOY_GLOBAL(library_static, "library_static");
    return &only;
}
