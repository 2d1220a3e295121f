/* Finds what a mistyped name was meant to be. */
#ifndef GA_BASE_SPELLING_H
#define GA_BASE_SPELLING_H

#include <stddef.h>

/* Set `typed`, offer each name, and read `best`. */
struct ga_spelling {
    const char *typed;
    const char *best; /* the nearest name so far; NULL while none is near enough to suggest */
    size_t distance;
};

void ga_spelling_offer(struct ga_spelling *spelling, const char *name);

/* The edits, swaps of neighbours included, that turn one name into the other, ignoring the case of
 * ASCII letters. A name that starts with what was typed is one edit away. SIZE_MAX when they are
 * too far apart for a suggestion. */
size_t ga_spelling_distance(const char *typed, const char *name);

#endif
