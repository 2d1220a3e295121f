#include "format/json.h"

#include <sqlite3.h>
#include <stddef.h>

bool ga_json_select(const char *sql, const char *json, ga_json_row_visitor *visit, void *argument) {
    sqlite3 *database;
    sqlite3_stmt *query = NULL;
    int result = SQLITE_ERROR;
    if (sqlite3_open(":memory:", &database) == SQLITE_OK &&
        sqlite3_prepare_v2(database, sql, -1, &query, NULL) == SQLITE_OK) {
        sqlite3_bind_text(query, 1, json, -1, SQLITE_STATIC);
        while ((result = sqlite3_step(query)) == SQLITE_ROW &&
               visit(argument, (const char *)sqlite3_column_text(query, 0),
                     (const char *)sqlite3_column_text(query, 1)))
            continue;
    }
    sqlite3_finalize(query);
    sqlite3_close(database);
    return result == SQLITE_DONE;
}
