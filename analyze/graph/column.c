#include "graph/column.h"

#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>

#define HUGE_PAGE ((size_t)2 << 20)

void *ga_column_new(size_t count, size_t item_size) {
    char *items = calloc(count ? count : 1, item_size);
    size_t bytes = count * item_size;
    if (items != NULL && bytes >= 2 * HUGE_PAGE) {
        size_t skipped = -(uintptr_t)items % HUGE_PAGE;
        /* Only advice: without huge pages the array works the same. */
        (void)madvise(items + skipped, (bytes - skipped) / HUGE_PAGE * HUGE_PAGE, MADV_HUGEPAGE);
    }
    return items;
}
