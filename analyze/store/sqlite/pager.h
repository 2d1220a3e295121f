/* Appends pages to a SQLite database that libsqlite3 has created and closed. The first failure is
 * remembered and makes later calls do nothing; ga_pager_close reports it.
 * The format is described in https://www.sqlite.org/fileformat2.html. */
#ifndef GA_STORE_SQLITE_PAGER_H
#define GA_STORE_SQLITE_PAGER_H

#include "store/atomic_file.h"
#include "store/task.h"

#define GA_DUMP_PAGE_SIZE 4096

/* SQLite locks bytes at 1 GiB into the file, so the page there holds no data. Pages count from 1.
 */
#define GA_LOCK_PAGE ((1U << 30) / GA_DUMP_PAGE_SIZE + 1)

/* Pages on their way to the file. */
struct ga_page_batch {
    const struct ga_atomic_file *file;
    uint8_t *bytes;
    uint32_t count;
    uint32_t before; /* the pages in the file that these follow */
    bool failed;
    struct ga_error error;
};

struct ga_pager {
    struct ga_page_batch filling;
    struct ga_page_batch writing; /* the task's, while that is under way */
    struct ga_task task;
    atomic_int *spare_threads;
};

/* It stays where it is until it is closed. `spare_threads` is as for ga_task_start. */
void ga_pager_open(struct ga_pager *pages, const struct ga_atomic_file *file,
                   atomic_int *spare_threads);

/* Returns the room for a new page, to be filled before the next call, or NULL after a failure. */
uint8_t *ga_pager_append(struct ga_pager *pages, uint32_t *number);

/* Replaces a page that libsqlite3 wrote. */
void ga_pager_replace(struct ga_pager *pages, uint32_t number, const uint8_t *page);

/* Writes what is buffered and the new size of the database, and frees everything. */
bool ga_pager_close(struct ga_pager *pages, struct ga_error *error);

#endif
