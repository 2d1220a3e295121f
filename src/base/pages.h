/* A growable buffer on pages of its own. It needs no malloc, so a clone may use it, and freeing it
 * gives all of its memory back to the system. A zeroed one is empty. */
#ifndef GA_BASE_PAGES_H
#define GA_BASE_PAGES_H

#include <stdbool.h>
#include <stddef.h>

struct ga_pages {
    void *bytes; /* may move when the buffer grows */
    size_t length;
    size_t capacity;
};

/* How many of these it holds. */
#define GA_PAGES_COUNT(pages, item) ((pages)->length / sizeof(item))

/* Appends `size` zero bytes and returns them. NULL when memory runs out. */
void *ga_pages_extend(struct ga_pages *pages, size_t size);

bool ga_pages_append(struct ga_pages *pages, const void *bytes, size_t size);

/* Keeps the first `length` bytes. */
void ga_pages_truncate(struct ga_pages *pages, size_t length);

void ga_pages_free(struct ga_pages *pages);

#endif
