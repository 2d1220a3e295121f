#include "store/sqlite/inserter.h"

#include "base/text.h"
#include "store/sqlite/pager.h"

static bool check(struct ga_inserter *inserter, int status) {
    bool is_failure = status != SQLITE_OK && status != SQLITE_ROW && status != SQLITE_DONE;
    if (is_failure && inserter->status == SQLITE_OK) {
        inserter->status = status;
        ga_error_set(&inserter->error, "cannot write %s: %s", inserter->vfs.file->path,
                     status == SQLITE_NOMEM ? "out of memory" : sqlite3_errmsg(inserter->database));
    }
    return inserter->status == SQLITE_OK;
}

void ga_inserter_fail_memory(struct ga_inserter *inserter) {
    check(inserter, SQLITE_NOMEM);
}

void ga_inserter_execute(struct ga_inserter *inserter, const char *sql) {
    if (inserter->status == SQLITE_OK)
        check(inserter, sqlite3_exec(inserter->database, sql, NULL, NULL, NULL));
}

void ga_inserter_open(struct ga_inserter *inserter, const struct ga_atomic_file *file) {
    *inserter = (struct ga_inserter){0};
    if (!ga_atomic_file_vfs_register(&inserter->vfs, file)) {
        ga_inserter_fail_memory(inserter);
        return;
    }
    int flags = SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE | SQLITE_OPEN_NOMUTEX | SQLITE_OPEN_URI;
    check(inserter, sqlite3_open_v2("draft", &inserter->database, flags, inserter->vfs.name));
    /* The page writer relies on the first two, whatever defaults the library was built with. */
    char sql[160];
    sqlite3_snprintf(sizeof sql, sql,
                     "PRAGMA page_size = %d; PRAGMA auto_vacuum = NONE; PRAGMA journal_mode = OFF;"
                     " PRAGMA temp_store = MEMORY; BEGIN",
                     GA_DUMP_PAGE_SIZE);
    ga_inserter_execute(inserter, sql);
}

static sqlite3_stmt *prepare(struct ga_inserter *inserter, const char *sql) {
    sqlite3_stmt *statement = NULL;
    if (inserter->status == SQLITE_OK)
        check(inserter, sqlite3_prepare_v2(inserter->database, sql, -1, &statement, NULL));
    return statement;
}

void ga_inserter_execute_with(struct ga_inserter *inserter, const char *sql, int64_t number) {
    sqlite3_stmt *statement = prepare(inserter, sql);
    if (statement != NULL && (sqlite3_bind_parameter_count(statement) == 0 ||
                              check(inserter, sqlite3_bind_int64(statement, 1, number))))
        check(inserter, sqlite3_step(statement));
    sqlite3_finalize(statement);
}

uint32_t ga_inserter_root_page(struct ga_inserter *inserter, const char *name) {
    sqlite3_stmt *query = prepare(inserter, "SELECT rootpage FROM sqlite_master WHERE name = ?");
    uint32_t page = 0;
    if (query != NULL && check(inserter, sqlite3_bind_text(query, 1, name, -1, SQLITE_STATIC)) &&
        check(inserter, sqlite3_step(query)))
        page = sqlite3_column_int(query, 0);
    sqlite3_finalize(query);
    return page;
}

static sqlite3_stmt *insert_for(struct ga_inserter *inserter, const char *table, size_t columns) {
    for (size_t i = inserter->inserts.count; i-- > 0;) {
        if (strcmp(inserter->inserts.items[i].table, table) == 0)
            return inserter->inserts.items[i].statement;
    }
    struct ga_text sql = {0};
    ga_text_format(&sql, "INSERT INTO %s VALUES(?", table);
    for (size_t i = 1; i < columns; i++)
        ga_text_add(&sql, ", ?");
    ga_text_add(&sql, ")");
    sqlite3_stmt *statement = NULL;
    if (sql.failed || !ga_array_reserve(&inserter->inserts, inserter->inserts.count + 1))
        ga_inserter_fail_memory(inserter);
    else if ((statement = prepare(inserter, ga_text_string(&sql))) != NULL)
        inserter->inserts.items[inserter->inserts.count++] =
            (struct ga_prepared_insert){table, statement};
    ga_text_free(&sql);
    return statement;
}

static int bind_value(sqlite3_stmt *statement, int column, const struct ga_stored_value *value) {
    switch (value->type) {
    case SQLITE_INTEGER:
        return sqlite3_bind_int64(statement, column, value->integer);
    case SQLITE_FLOAT:
        return sqlite3_bind_double(statement, column, value->real);
    case SQLITE_TEXT:
        return sqlite3_bind_text(statement, column, value->text, -1, SQLITE_STATIC);
    default:
        return sqlite3_bind_null(statement, column);
    }
}

void ga_inserter_add(struct ga_inserter *inserter, const char *table,
                     const struct ga_stored_value *values, size_t count) {
    if (inserter->status != SQLITE_OK)
        return;
    sqlite3_stmt *statement = insert_for(inserter, table, count);
    if (statement == NULL)
        return;
    for (size_t i = 0; i < count; i++) {
        if (!check(inserter, bind_value(statement, (int)i + 1, &values[i])))
            return;
    }
    check(inserter, sqlite3_step(statement));
    sqlite3_reset(statement);
}

bool ga_inserter_close(struct ga_inserter *inserter, struct ga_error *error) {
    for (size_t i = 0; i < inserter->inserts.count; i++)
        sqlite3_finalize(inserter->inserts.items[i].statement);
    ga_array_free(&inserter->inserts);
    ga_inserter_execute(inserter, "COMMIT");
    sqlite3_close(inserter->database);
    ga_atomic_file_vfs_unregister(&inserter->vfs);
    if (!inserter->vfs.failed && inserter->status == SQLITE_OK)
        return true;
    /* The atomic file knows the cause where the library says only "disk I/O error". */
    *error = inserter->vfs.failed ? inserter->vfs.error : inserter->error;
    return false;
}
