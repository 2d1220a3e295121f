/* A user's SQL on a dump. It can only read, and only that dump. */
#ifndef GA_QUERY_USER_SQL_H
#define GA_QUERY_USER_SQL_H

#include "query/open.h"

enum ga_value_kind {
    GA_VALUE_NULL,
    GA_VALUE_INTEGER,
    GA_VALUE_REAL,
    GA_VALUE_TEXT, /* may hold NULs, and bytes that are not UTF-8 */
    GA_VALUE_BLOB
};

struct ga_value {
    enum ga_value_kind kind;
    int64_t integer;
    double real;
    const char *bytes; /* valid until the next row */
    size_t length;
};

struct ga_query {
    const struct ga_dump *dump;
    GA_ARRAY(sqlite3_stmt *) statements;
    bool mistaken; /* after a failure: the SQL is at fault, and not the dump or the machine */
};

/* Compiles all the statements, so that none runs if one is wrong or would do more than read. */
bool ga_query_prepare(const struct ga_dump *dump, const char *sql, struct ga_query *query,
                      struct ga_error *error);

size_t ga_query_column_count(const struct ga_query *query, size_t statement);
const char *ga_query_column_name(const struct ga_query *query, size_t statement, size_t column);

/* Moves to a statement's next row, and says in *has_row whether there is one. */
bool ga_query_step(struct ga_query *query, size_t statement, bool *has_row, struct ga_error *error);
struct ga_value ga_query_value(const struct ga_query *query, size_t statement, size_t column);

void ga_query_free(struct ga_query *query);

#endif
