/* An open dump, and the rows of a query on it. A dump may be damaged or made to do harm, so it is
 * opened read-only, with its views and triggers off, and no value in it is trusted. */
#ifndef GA_DUMP_OPEN_H
#define GA_DUMP_OPEN_H

#include "base/names.h"

#include <sqlite3.h>

struct ga_dump {
    sqlite3 *database;
    const char *path; /* the caller's */
};

/* Takes a .nettrace or a .gcdump too, as ga_input_read does; see convert.h. When the file is none
 * of these, or not a whole dump that this version reads, the error says what it is instead. The
 * caller closes the dump either way. */
bool ga_dump_open(const char *path, struct ga_dump *dump, struct ga_error *error);

/* The same, but of a trace it takes only the collections, and so needs no heap in it. */
bool ga_dump_open_collections(const char *path, struct ga_dump *dump, struct ga_error *error);

void ga_dump_close(struct ga_dump *dump);

/* Whether a file starts as a dump of any version does. */
bool ga_dump_is_dump(const char *path);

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
