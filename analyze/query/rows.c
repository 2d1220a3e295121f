#include "query/rows.h"

#include "spool/facts.h"

static void fail_in_sqlite(struct ga_rows *rows) {
    sqlite3 *database = rows->dump->database;
    int code = sqlite3_errcode(database);
    if (code == SQLITE_NOMEM || code == SQLITE_IOERR || code == SQLITE_FULL) {
        rows->failed = true;
        ga_error_set(&rows->error, "cannot read %s: %s", rows->dump->path,
                     sqlite3_errmsg(database));
    } else {
        ga_rows_reject(rows, sqlite3_errmsg(database));
    }
}

struct ga_rows ga_rows_open(const struct ga_dump *dump, struct ga_names *names, const char *sql) {
    struct ga_rows rows = {.dump = dump, .names = names};
    if (sqlite3_prepare_v2(dump->database, sql, -1, &rows.statement, NULL) != SQLITE_OK)
        fail_in_sqlite(&rows);
    return rows;
}

bool ga_rows_next(struct ga_rows *rows) {
    if (rows->failed)
        return false;
    rows->column = 0;
    int result = sqlite3_step(rows->statement);
    if (result != SQLITE_ROW && result != SQLITE_DONE)
        fail_in_sqlite(rows);
    return result == SQLITE_ROW;
}

bool ga_rows_find(struct ga_rows *rows, uint64_t value) {
    if (rows->failed)
        return false;
    sqlite3_reset(rows->statement);
    sqlite3_bind_int64(rows->statement, 1, (sqlite3_int64)value);
    return ga_rows_next(rows);
}

static bool skip_null(struct ga_rows *rows) {
    bool null = sqlite3_column_type(rows->statement, rows->column) == SQLITE_NULL;
    rows->column += null;
    return null;
}

const char *ga_rows_text(struct ga_rows *rows) {
    if (skip_null(rows))
        return NULL;
    const char *text = (const char *)sqlite3_column_text(rows->statement, rows->column++);
    const char *copy = ga_names_add(rows->names, text != NULL ? text : "");
    ga_rows_keep(rows, copy != NULL);
    return copy;
}

const char *ga_rows_name(struct ga_rows *rows) {
    const char *text = ga_rows_text(rows);
    return text != NULL ? text : "(unnamed)";
}

uint64_t ga_rows_number(struct ga_rows *rows) {
    if (skip_null(rows))
        return GA_UNKNOWN;
    return (uint64_t)sqlite3_column_int64(rows->statement, rows->column++);
}

uint64_t ga_rows_count(struct ga_rows *rows) {
    sqlite3_int64 count = sqlite3_column_int64(rows->statement, rows->column++);
    if (count >= 0)
        return (uint64_t)count;
    ga_rows_reject(rows, "it holds a negative count");
    return 0;
}

uint64_t ga_rows_milliseconds(struct ga_rows *rows) {
    if (skip_null(rows))
        return GA_UNKNOWN;
    double value = sqlite3_column_double(rows->statement, rows->column++);
    return value >= 0 && value < 1e15 ? (uint64_t)(value * 2000 + 1) / 2 : GA_UNKNOWN;
}

bool ga_rows_keep(struct ga_rows *rows, bool allocated) {
    if (!allocated && !rows->failed) {
        rows->failed = true;
        ga_error_set(&rows->error, "cannot read %s: out of memory", rows->dump->path);
    }
    return allocated;
}

void ga_rows_reject(struct ga_rows *rows, const char *what_is_wrong) {
    if (!rows->failed)
        ga_error_set(&rows->error, "%s is damaged: %s", rows->dump->path, what_is_wrong);
    rows->failed = true;
}

bool ga_rows_close(struct ga_rows *rows, struct ga_error *error) {
    sqlite3_finalize(rows->statement);
    rows->statement = NULL;
    if (rows->failed)
        *error = rows->error;
    return !rows->failed;
}
