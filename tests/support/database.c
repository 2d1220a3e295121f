#include "support/database.h"

sqlite3 *ga_database_open(const char *path) {
    sqlite3 *database = NULL;
    require(sqlite3_open_v2(path, &database, SQLITE_OPEN_READWRITE, NULL) == SQLITE_OK);
    ga_database_execute(database, "PRAGMA synchronous = OFF");
    return database;
}

void ga_database_execute(sqlite3 *database, const char *sql) {
    if (sqlite3_exec(database, sql, NULL, NULL, NULL) != SQLITE_OK)
        ga_test_fail(__FILE__, __LINE__, sqlite3_errmsg(database));
}

static void print_row(sqlite3_stmt *query, struct ga_text *result) {
    for (int column = 0; column < sqlite3_column_count(query); column++) {
        const char *quote = sqlite3_column_type(query, column) == SQLITE_TEXT ? "'" : "";
        const char *value = (const char *)sqlite3_column_text(query, column);
        ga_text_add(result, column ? "|" : "");
        ga_text_add(result, quote);
        ga_text_add(result, value ? value : "NULL");
        ga_text_add(result, quote);
    }
    ga_text_add(result, "\n");
}

void ga_database_print(sqlite3 *database, const char *sql, struct ga_text *result) {
    sqlite3_stmt *query = NULL;
    int status = sqlite3_prepare_v2(database, sql, -1, &query, NULL);
    while (query != NULL && (status = sqlite3_step(query)) == SQLITE_ROW)
        print_row(query, result);
    if (status != SQLITE_DONE)
        ga_test_fail(__FILE__, __LINE__, sqlite3_errmsg(database));
    sqlite3_finalize(query);
    require(!result->failed);
}

void ga_database_assert_rows(sqlite3 *database, const char *sql, const char *expected,
                             const char *file, int line) {
    struct ga_text result = {0};
    ga_database_print(database, sql, &result);
    const char *actual = ga_text_string(&result);
    if (strcmp(actual, expected) != 0) {
        size_t row = 0;
        for (size_t i = 0; actual[i] == expected[i]; i++)
            row = actual[i] == '\n' ? i + 1 : row;
        print_error("from the first difference:\n%.300s\nexpected:\n%.300s\n", actual + row,
                    expected + row);
        ga_test_fail(file, line, sql);
    }
    ga_text_free(&result);
}
