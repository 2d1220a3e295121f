#include "query/user_sql.h"

#include "base/text.h"
#include "query/rows.h"

#include <strings.h>

#define ONLY_READS "sql only reads: it cannot change the dump, attach a file or load an extension"

static bool is_listed(const char *name, const char *const *list, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (strcasecmp(name, list[i]) == 0)
            return true;
    }
    return false;
}

static bool pragma_only_reads(const char *name, const char *argument) {
    static const char *const inspections[] = {"table_info",  "table_xinfo",     "table_list",
                                              "index_info",  "index_xinfo",     "index_list",
                                              "quick_check", "integrity_check", "function_list"};
    static const char *const settings[] = {"application_id", "user_version", "page_count",
                                           "page_size", "encoding"};
    return is_listed(name, inspections, GA_COUNT_OF(inspections)) ||
           (argument == NULL && is_listed(name, settings, GA_COUNT_OF(settings)));
}

/* Refuses what sqlite3_stmt_readonly would let through. */
static int authorize(void *context, int action, const char *first, const char *second,
                     const char *database, const char *view) {
    (void)context;
    (void)database;
    (void)view;
    switch (action) {
    case SQLITE_PRAGMA:
        return pragma_only_reads(first, second) ? SQLITE_OK : SQLITE_DENY;
    case SQLITE_FUNCTION:
        return strcasecmp(second, "load_extension") != 0 ? SQLITE_OK : SQLITE_DENY;
    case SQLITE_ATTACH:
    case SQLITE_DETACH:
        return SQLITE_DENY;
    default:
        return SQLITE_OK;
    }
}

static void list_tables(const struct ga_dump *dump, struct ga_error *error) {
    struct ga_names names = {0};
    struct ga_rows rows = ga_rows_open(dump, &names,
                                       "SELECT group_concat(name, ', ') FROM sqlite_master"
                                       " WHERE type IN ('table', 'view')");
    if (ga_rows_next(&rows))
        ga_error_set(error, "%s; the dump %shas %s", error->text,
                     ga_dump_is_summary(dump) ? "is a summary, without the objects, and " : "",
                     ga_rows_name(&rows));
    ga_rows_close(&rows, error);
    ga_names_free(&names);
}

static bool fail_in_sqlite(struct ga_query *query, struct ga_error *error) {
    const struct ga_dump *dump = query->dump;
    int code = sqlite3_errcode(dump->database);
    const char *message = sqlite3_errmsg(dump->database);
    if (code == SQLITE_CORRUPT || code == SQLITE_NOTADB)
        return ga_fail(error, "%s is damaged: %s", dump->path, message);
    query->mistaken = code == SQLITE_ERROR || code == SQLITE_AUTH || code == SQLITE_READONLY;
    if (code == SQLITE_AUTH || code == SQLITE_READONLY || ga_starts_with(message, "not authorized"))
        return ga_fail(error, ONLY_READS);
    ga_error_set(error, "the query failed: %s", message);
    if (ga_starts_with(message, "no such column"))
        ga_error_set(error, "%s; 'PRAGMA table_info(TABLE)' lists a table's columns", error->text);
    else if (ga_starts_with(message, "no such table"))
        list_tables(dump, error);
    return false;
}

bool ga_query_prepare(const struct ga_dump *dump, const char *sql, struct ga_query *query,
                      struct ga_error *error) {
    query->dump = dump;
    sqlite3_db_config(dump->database, SQLITE_DBCONFIG_ENABLE_VIEW, 1, NULL);
    sqlite3_set_authorizer(dump->database, authorize, NULL);
    while (*sql != '\0') {
        sqlite3_stmt *statement;
        if (sqlite3_prepare_v2(dump->database, sql, -1, &statement, &sql) != SQLITE_OK)
            return fail_in_sqlite(query, error);
        if (statement == NULL)
            continue;
        if (!ga_array_push(&query->statements, statement)) {
            sqlite3_finalize(statement);
            return ga_fail_memory(error);
        }
        query->mistaken = !sqlite3_stmt_readonly(statement);
        if (query->mistaken)
            return ga_fail(error, ONLY_READS);
    }
    query->mistaken = query->statements.count == 0;
    return !query->mistaken || ga_fail(error, "the query is empty");
}

size_t ga_query_column_count(const struct ga_query *query, size_t statement) {
    return (size_t)sqlite3_column_count(query->statements.items[statement]);
}

const char *ga_query_column_name(const struct ga_query *query, size_t statement, size_t column) {
    const char *name = sqlite3_column_name(query->statements.items[statement], (int)column);
    return name != NULL ? name : "";
}

bool ga_query_step(struct ga_query *query, size_t statement, bool *has_row,
                   struct ga_error *error) {
    int result = sqlite3_step(query->statements.items[statement]);
    *has_row = result == SQLITE_ROW;
    return *has_row || result == SQLITE_DONE || fail_in_sqlite(query, error);
}

struct ga_value ga_query_value(const struct ga_query *query, size_t statement, size_t column) {
    sqlite3_stmt *row = query->statements.items[statement];
    int at = (int)column;
    int type = sqlite3_column_type(row, at);
    if (type == SQLITE_NULL)
        return (struct ga_value){.kind = GA_VALUE_NULL};
    if (type == SQLITE_INTEGER)
        return (struct ga_value){.kind = GA_VALUE_INTEGER,
                                 .integer = sqlite3_column_int64(row, at)};
    if (type == SQLITE_FLOAT)
        return (struct ga_value){.kind = GA_VALUE_REAL, .real = sqlite3_column_double(row, at)};
    struct ga_value value = {.kind = type == SQLITE_TEXT ? GA_VALUE_TEXT : GA_VALUE_BLOB};
    value.bytes = sqlite3_column_blob(row, at);
    value.length = value.bytes != NULL ? (size_t)sqlite3_column_bytes(row, at) : 0;
    return value;
}

void ga_query_free(struct ga_query *query) {
    for (size_t i = 0; i < query->statements.count; i++)
        sqlite3_finalize(query->statements.items[i]);
    ga_array_free(&query->statements);
    *query = (struct ga_query){0};
}
