/* The rows of a query on an open dump. */
#ifndef GA_QUERY_ROWS_H
#define GA_QUERY_ROWS_H

#include "base/names.h"
#include "query/open.h"

/* A failure is remembered, ends the rows, and comes out of ga_rows_close:
 *
 *     struct ga_rows rows = ga_rows_open(dump, &names, "SELECT text FROM warnings");
 *     while (ga_rows_next(&rows))
 *         ga_rows_keep(&rows, ga_array_push(&warnings, ga_rows_name(&rows)));
 *     return ga_rows_close(&rows, error);
 */
struct ga_rows {
    const struct ga_dump *dump;
    struct ga_names *names; /* gets the strings that are read */
    sqlite3_stmt *statement;
    int column; /* the next to read */
    bool failed;
    struct ga_error error;
};

struct ga_rows ga_rows_open(const struct ga_dump *dump, struct ga_names *names, const char *sql);
bool ga_rows_next(struct ga_rows *rows);

/* Starts again with this value for the query's one parameter, and steps to the first row. */
bool ga_rows_find(struct ga_rows *rows, uint64_t value);

/* Each reads the next column, so no two calls may share an expression or an initializer. */
const char *ga_rows_text(struct ga_rows *rows);      /* NULL for NULL */
const char *ga_rows_name(struct ga_rows *rows);      /* never NULL */
uint64_t ga_rows_number(struct ga_rows *rows);       /* GA_UNKNOWN for NULL */
uint64_t ga_rows_count(struct ga_rows *rows);        /* 0 for NULL */
uint64_t ga_rows_milliseconds(struct ga_rows *rows); /* as microseconds; GA_UNKNOWN for NULL */

/* Fails the rows for lack of memory unless `allocated`, which it returns. */
bool ga_rows_keep(struct ga_rows *rows, bool allocated);

/* Fails the rows because of what they hold. */
void ga_rows_reject(struct ga_rows *rows, const char *what_is_wrong);

bool ga_rows_close(struct ga_rows *rows, struct ga_error *error);

#endif
