/* SQLite databases for tests. A failure fails the test. */
#ifndef GA_SUPPORT_DATABASE_H
#define GA_SUPPORT_DATABASE_H

#include "base/text.h"
#include "support/test.h"

#include <sqlite3.h>

sqlite3 *ga_database_open(const char *path);
void ga_database_execute(sqlite3 *database, const char *sql);

/* Appends the result: a line for each row, with "|" between columns, and text in quotes. */
void ga_database_print(sqlite3 *database, const char *sql, struct ga_text *result);

#define assert_rows(database, sql, expected)                                                       \
    ga_database_assert_rows(database, sql, expected, __FILE__, __LINE__)
#define assert_intact(database) assert_rows(database, "PRAGMA integrity_check", "'ok'\n")
void ga_database_assert_rows(sqlite3 *database, const char *sql, const char *expected,
                             const char *file, int line);

#endif
