/* Adds rows to an atomic file through libsqlite3. The first failure is remembered and makes later
 * calls do nothing, so a caller inserts freely and looks at the result of ga_inserter_close. */
#ifndef GA_STORE_SQLITE_INSERTER_H
#define GA_STORE_SQLITE_INSERTER_H

#include "store/sqlite/atomic_file_vfs.h"
#include "store/stored.h"

struct ga_stored_value {
    int type; /* SQLITE_INTEGER, SQLITE_FLOAT, SQLITE_TEXT or SQLITE_NULL */
    union {
        int64_t integer;
        double real;
        const char *text;
    };
};

static inline struct ga_stored_value ga_value_text(const char *text) {
    return (struct ga_stored_value){text ? SQLITE_TEXT : SQLITE_NULL, .text = text};
}

static inline struct ga_stored_value ga_value_number(uint64_t number) {
    return (struct ga_stored_value){number == GA_UNKNOWN ? SQLITE_NULL : SQLITE_INTEGER,
                                    .integer = (int64_t)number};
}

static inline struct ga_stored_value ga_value_flag(bool flag) {
    return ga_value_number(flag);
}

static inline struct ga_stored_value ga_value_id(uint32_t id) {
    return ga_value_number(ga_stored_id(id));
}

static inline struct ga_stored_value ga_value_gen(unsigned gen) {
    return ga_value_number(ga_stored_gen(gen));
}

static inline struct ga_stored_value ga_value_milliseconds(uint64_t microseconds) {
    return (struct ga_stored_value){microseconds == GA_UNKNOWN ? SQLITE_NULL : SQLITE_FLOAT,
                                    .real = (double)microseconds / 1000};
}

struct ga_prepared_insert {
    const char *table;
    sqlite3_stmt *statement;
};

struct ga_inserter {
    struct ga_atomic_file_vfs vfs;
    sqlite3 *database;
    GA_ARRAY(struct ga_prepared_insert) inserts;
    int status;
    struct ga_error error;
};

/* Opens the database in an atomic file, which may be empty, and begins a transaction. */
void ga_inserter_open(struct ga_inserter *inserter, const struct ga_atomic_file *file);

void ga_inserter_execute(struct ga_inserter *inserter, const char *sql);

/* One statement, in which ?1 stands for the number. */
void ga_inserter_execute_with(struct ga_inserter *inserter, const char *sql, int64_t number);

/* The first page of a table or an index. */
uint32_t ga_inserter_root_page(struct ga_inserter *inserter, const char *name);

/* Inserts a stored value for each column, in the schema's order. `table` is a literal. */
#define ga_insert(inserter, table, ...)                                                            \
    ga_inserter_add(inserter, table, (const struct ga_stored_value[]){__VA_ARGS__},                \
                    GA_COUNT_OF(((const struct ga_stored_value[]){__VA_ARGS__})))
void ga_inserter_add(struct ga_inserter *inserter, const char *table,
                     const struct ga_stored_value *values, size_t count);

/* For a caller that ran out of memory while it made a row. */
void ga_inserter_fail_memory(struct ga_inserter *inserter);

/* Commits, and frees everything. */
bool ga_inserter_close(struct ga_inserter *inserter, struct ga_error *error);

#endif
