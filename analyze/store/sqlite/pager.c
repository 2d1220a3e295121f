#include "store/sqlite/pager.h"

#include <endian.h>
#include <fcntl.h>
#include <stdlib.h>

#define BATCH_PAGES 128
#define WRITEBACK_PAGES 8192
#define PAGE_COUNT_OFFSET 28   /* in the database's header */
#define MOST_PAGES 1073741823U /* SQLite's default limit */

static uint64_t bytes_in(uint32_t page_count) {
    return (uint64_t)page_count * GA_DUMP_PAGE_SIZE;
}

static void write_at(struct ga_page_batch *batch, const void *bytes, size_t length,
                     uint64_t offset) {
    batch->failed =
        batch->failed || !ga_atomic_file_write(batch->file, bytes, length, offset, &batch->error);
}

void ga_pager_open(struct ga_pager *pages, const struct ga_atomic_file *file,
                   atomic_int *spare_threads) {
    *pages = (struct ga_pager){.filling = {.file = file, .bytes = malloc(bytes_in(BATCH_PAGES))},
                               .writing.bytes = malloc(bytes_in(BATCH_PAGES)),
                               .spare_threads = spare_threads};
    struct ga_page_batch *batch = &pages->filling;
    uint32_t count = 0;
    bool ok =
        ((batch->bytes != NULL && pages->writing.bytes != NULL) || ga_fail_memory(&batch->error)) &&
        ga_atomic_file_read(file, &count, sizeof count, PAGE_COUNT_OFFSET, &batch->error);
    batch->failed = !ok;
    batch->before = be32toh(count);
}

static void write_batch(void *argument) {
    struct ga_page_batch *batch = argument;
    write_at(batch, batch->bytes, bytes_in(batch->count), bytes_in(batch->before));
    /* Only a hint. It starts to write what is new, so that the disk works meanwhile, and drops what
     * is on disk already, so that a dump does not push the application's files out of the cache. */
    if ((batch->before + batch->count) % WRITEBACK_PAGES < batch->count)
        (void)posix_fadvise(batch->file->fd, 0, 0, POSIX_FADV_DONTNEED);
}

static void await_batch(struct ga_pager *pages) {
    if (ga_task_finish(&pages->task) && pages->writing.failed) {
        pages->filling.failed = true;
        pages->filling.error = pages->writing.error;
    }
}

static void flush(struct ga_pager *pages) {
    await_batch(pages);
    struct ga_page_batch *batch = &pages->filling;
    uint8_t *unused = pages->writing.bytes;
    pages->writing = *batch;
    if (ga_task_start(&pages->task, pages->spare_threads, write_batch, &pages->writing)) {
        batch->bytes = unused;
    } else {
        pages->writing.bytes = unused;
        write_batch(batch);
    }
    batch->before += batch->count;
    batch->count = 0;
}

uint8_t *ga_pager_append(struct ga_pager *pages, uint32_t *number) {
    struct ga_page_batch *batch = &pages->filling;
    if (batch->before + batch->count == MOST_PAGES && !batch->failed) {
        ga_error_set(&batch->error, "cannot write %s: SQLite allows 4 TiB", batch->file->path);
        batch->failed = true;
    }
    bool is_at_lock = batch->before + batch->count + 1 == GA_LOCK_PAGE;
    if (batch->count == BATCH_PAGES || is_at_lock)
        flush(pages);
    batch->before += is_at_lock;
    *number = batch->before + batch->count + 1;
    return batch->failed ? NULL : batch->bytes + bytes_in(batch->count++);
}

void ga_pager_replace(struct ga_pager *pages, uint32_t number, const uint8_t *page) {
    write_at(&pages->filling, page, GA_DUMP_PAGE_SIZE, bytes_in(number - 1));
}

bool ga_pager_close(struct ga_pager *pages, struct ga_error *error) {
    struct ga_page_batch *batch = &pages->filling;
    flush(pages);
    await_batch(pages);
    uint32_t count = htobe32(batch->before);
    write_at(batch, &count, sizeof count, PAGE_COUNT_OFFSET);
    free(batch->bytes);
    free(pages->writing.bytes);
    if (batch->failed)
        *error = batch->error;
    return !batch->failed;
}
