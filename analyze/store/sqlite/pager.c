#include "store/sqlite/pager.h"

#include <endian.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>

#define BUFFER_PAGES 64
#define WRITEBACK_PAGES 8192
#define PAGE_COUNT_OFFSET 28   /* in the database's header */
#define MOST_PAGES 1073741823U /* SQLite's default limit */

static uint64_t bytes_in(uint32_t page_count) {
    return (uint64_t)page_count * GA_DUMP_PAGE_SIZE;
}

static void write_at(struct ga_pager *pages, const void *bytes, size_t length, uint64_t offset) {
    pages->failed =
        pages->failed || !ga_atomic_file_write(pages->file, bytes, length, offset, &pages->error);
}

void ga_pager_open(struct ga_pager *pages, const struct ga_atomic_file *file) {
    *pages = (struct ga_pager){.file = file, .buffer = malloc(bytes_in(BUFFER_PAGES))};
    uint32_t count = 0;
    bool ok = (pages->buffer != NULL || ga_fail_memory(&pages->error)) &&
              ga_atomic_file_read(file, &count, sizeof count, PAGE_COUNT_OFFSET, &pages->error);
    pages->failed = !ok;
    pages->written = be32toh(count);
}

static void flush(struct ga_pager *pages) {
    write_at(pages, pages->buffer, bytes_in(pages->buffered), bytes_in(pages->written));
    pages->written += pages->buffered;
    /* Only a hint. It starts to write what is new, so that the disk works meanwhile, and drops what
     * is on disk already, so that a dump does not push the application's files out of the cache. */
    if (pages->written % WRITEBACK_PAGES < pages->buffered)
        (void)posix_fadvise(pages->file->fd, 0, 0, POSIX_FADV_DONTNEED);
    pages->buffered = 0;
}

uint32_t ga_pager_append(struct ga_pager *pages, const uint8_t *page) {
    if (pages->written + pages->buffered == MOST_PAGES && !pages->failed) {
        ga_error_set(&pages->error, "cannot write %s: SQLite allows 4 TiB", pages->file->path);
        pages->failed = true;
    }
    if (pages->failed)
        return 0;
    if (pages->buffered == BUFFER_PAGES)
        flush(pages);
    if (pages->written + pages->buffered + 1 == GA_LOCK_PAGE) {
        flush(pages);
        pages->written++;
    }
    memcpy(pages->buffer + bytes_in(pages->buffered++), page, GA_DUMP_PAGE_SIZE);
    return pages->written + pages->buffered;
}

void ga_pager_replace(struct ga_pager *pages, uint32_t number, const uint8_t *page) {
    write_at(pages, page, GA_DUMP_PAGE_SIZE, bytes_in(number - 1));
}

bool ga_pager_close(struct ga_pager *pages, struct ga_error *error) {
    flush(pages);
    uint32_t count = htobe32(pages->written);
    write_at(pages, &count, sizeof count, PAGE_COUNT_OFFSET);
    free(pages->buffer);
    pages->buffer = NULL;
    if (pages->failed)
        *error = pages->error;
    return !pages->failed;
}
