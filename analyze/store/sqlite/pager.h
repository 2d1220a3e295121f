/* Appends pages to a SQLite database that libsqlite3 has created and closed. The first failure is
 * remembered and makes later calls do nothing; ga_pager_close reports it.
 * The format is described in https://www.sqlite.org/fileformat2.html. */
#ifndef GA_STORE_SQLITE_PAGER_H
#define GA_STORE_SQLITE_PAGER_H

#include "store/atomic_file.h"

#define GA_DUMP_PAGE_SIZE 4096

/* SQLite locks bytes at 1 GiB into the file, so the page there holds no data. Pages count from 1.
 */
#define GA_LOCK_PAGE ((1U << 30) / GA_DUMP_PAGE_SIZE + 1)

struct ga_pager {
    const struct ga_atomic_file *file;
    uint8_t *buffer;
    uint32_t buffered;
    uint32_t written; /* pages in the file, which the buffered ones follow */
    bool failed;
    struct ga_error error;
};

void ga_pager_open(struct ga_pager *pages, const struct ga_atomic_file *file);

/* Returns the page's number. */
uint32_t ga_pager_append(struct ga_pager *pages, const uint8_t *page);

/* Replaces a page that libsqlite3 wrote. */
void ga_pager_replace(struct ga_pager *pages, uint32_t number, const uint8_t *page);

/* Writes what is buffered and the new size of the database, and frees everything. */
bool ga_pager_close(struct ga_pager *pages, struct ga_error *error);

#endif
