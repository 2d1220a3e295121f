#include "graph/column.h"

#include <malloc.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>

#define HUGE_PAGE ((size_t)2 << 20)

static void *allocate(size_t count, size_t item_size, int advice) {
#ifdef M_MMAP_THRESHOLD
    /* Else glibc raises it, and then clears large blocks by hand and keeps them once freed. */
    mallopt(M_MMAP_THRESHOLD, (int)HUGE_PAGE / 2);
#endif
    char *items = calloc(count ? count : 1, item_size);
    size_t bytes = count * item_size;
    if (items != NULL && bytes >= 2 * HUGE_PAGE) {
        size_t skipped = -(uintptr_t)items % HUGE_PAGE;
        /* Only advice: without huge pages the array works the same. */
        (void)madvise(items + skipped, (bytes - skipped) / HUGE_PAGE * HUGE_PAGE, advice);
    }
    return items;
}

void *ga_column_new(size_t count, size_t item_size) {
    return allocate(count, item_size, MADV_HUGEPAGE);
}

void *ga_column_new_sparse(size_t count, size_t item_size) {
    return allocate(count, item_size, MADV_NOHUGEPAGE);
}
