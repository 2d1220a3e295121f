#include "base/pages.h"

#include <stdint.h>
#include <string.h>
#include <sys/mman.h>

#define GRAIN ((size_t)64 * 1024)

static bool grow(struct ga_pages *pages, size_t needed) {
    size_t capacity = (needed + needed / 2 + GRAIN) & ~(GRAIN - 1);
    void *bytes =
        pages->bytes == NULL
            ? mmap(NULL, capacity, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0)
            : mremap(pages->bytes, pages->capacity, capacity, MREMAP_MAYMOVE);
    if (bytes == MAP_FAILED)
        return false;
    pages->bytes = bytes;
    pages->capacity = capacity;
    return true;
}

void *ga_pages_extend(struct ga_pages *pages, size_t size) {
    if (size > SIZE_MAX / 4)
        return NULL;
    size_t needed = pages->length + size;
    if ((pages->bytes == NULL || needed > pages->capacity) && !grow(pages, needed))
        return NULL;
    void *added = (char *)pages->bytes + pages->length;
    pages->length = needed;
    return added;
}

bool ga_pages_append(struct ga_pages *pages, const void *bytes, size_t size) {
    void *added = ga_pages_extend(pages, size);
    if (added != NULL)
        memcpy(added, bytes, size);
    return added != NULL;
}

void ga_pages_truncate(struct ga_pages *pages, size_t length) {
    if (length < pages->length) {
        memset((char *)pages->bytes + length, 0, pages->length - length);
        pages->length = length;
    }
}

void ga_pages_free(struct ga_pages *pages) {
    if (pages->bytes != NULL)
        munmap(pages->bytes, pages->capacity);
    *pages = (struct ga_pages){0};
}
