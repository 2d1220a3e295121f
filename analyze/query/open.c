#include "query/open.h"

#include "base/files.h"
#include "base/text.h"
#include "format/dump.h"
#include "input/common/kind.h"
#include "query/rows.h"
#include "spool/format.h"

#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

/* Offsets into the header of an SQLite file. */
enum {
    AT_PAGE_SIZE = 16,
    AT_PAGE_COUNT = 28,
    AT_USER_VERSION = 60,
    AT_APPLICATION_ID = 68,
    HEADER_SIZE = 100
};

static const char sqlite_magic[] = "SQLite format 3";

struct header {
    char bytes[HEADER_SIZE + 1];
    uint64_t file_size;
};

static uint32_t big_endian(const struct header *header, size_t offset, size_t length) {
    uint32_t value = 0;
    for (size_t i = 0; i < length; i++)
        value = value << 8 | (uint8_t)header->bytes[offset + i];
    return value;
}

/* False for all but a regular file that starts as one of SQLite's does. */
static bool read_header(const char *path, struct header *header) {
    *header = (struct header){0};
    struct stat status;
    if (strcmp(path, "-") == 0 || stat(path, &status) != 0 || !S_ISREG(status.st_mode))
        return false;
    header->file_size = (uint64_t)status.st_size;
    ga_files_read_small(path, header->bytes, sizeof header->bytes);
    return memcmp(header->bytes, sqlite_magic, sizeof sqlite_magic) == 0;
}

static bool check_header(const char *path, const struct header *header, struct ga_error *error) {
    if (header->file_size < HEADER_SIZE)
        return ga_fail(error, "%s is truncated: it ends inside its header", path);
    if (big_endian(header, AT_APPLICATION_ID, 4) != GA_DUMP_APPLICATION_ID)
        return ga_fail(error, "%s is not a genaware dump: it is another application's SQLite file",
                       path);

    uint32_t version = big_endian(header, AT_USER_VERSION, 4);
    if (version > GA_DUMP_VERSION)
        return ga_fail(error,
                       "%s comes from a newer version of genaware (format %" PRIu32
                       "; this one reads up to %d): upgrade to read it",
                       path, version, GA_DUMP_VERSION);
    if (version == 0)
        return ga_fail(error, "%s is damaged: it has no format version", path);

    uint64_t page_size = big_endian(header, AT_PAGE_SIZE, 2);
    uint64_t whole = (page_size == 1 ? 65536 : page_size) * big_endian(header, AT_PAGE_COUNT, 4);
    if (header->file_size < whole)
        return ga_fail(
            error, "%s is truncated: it has %" PRIu64 " of its %" PRIu64 " bytes; copy it again",
            path, header->file_size, whole);
    return true;
}

/* Whether another connection has left changes beside the dump: committed ones in a write-ahead log,
 * or half-made ones that a rollback journal undoes. SQLite looks for both behind any link. */
static bool has_journal(const char *path) {
    static const char *const endings[] = {"-wal", "-journal"};
    char resolved[PATH_MAX];
    if (realpath(path, resolved) == NULL)
        return false;
    for (size_t i = 0; i < GA_COUNT_OF(endings); i++) {
        char journal[PATH_MAX + 16];
        struct stat status;
        snprintf(journal, sizeof journal, "%s%s", resolved, endings[i]);
        if (stat(journal, &status) == 0 && status.st_size > 0)
            return true;
    }
    return false;
}

/* With `immutable`, SQLite takes no lock and neither reads nor creates a file beside the dump. */
static void build_uri(struct ga_text *uri, const char *path, bool immutable) {
    ga_text_add(uri, path[0] == '/' ? "file://" : "file:./");
    for (; *path != '\0'; path++)
        ga_text_format(uri, strchr("%?#", *path) != NULL ? "%%%02X" : "%c", *path);
    ga_text_add(uri, immutable ? "?immutable=1" : "");
}

static bool distrust(sqlite3 *database) {
    static const int turned_off[] = {
        SQLITE_DBCONFIG_TRUSTED_SCHEMA, SQLITE_DBCONFIG_ENABLE_VIEW, SQLITE_DBCONFIG_ENABLE_TRIGGER,
        SQLITE_DBCONFIG_ENABLE_LOAD_EXTENSION, SQLITE_DBCONFIG_ENABLE_FTS3_TOKENIZER};
    int result = sqlite3_db_config(database, SQLITE_DBCONFIG_DEFENSIVE, 1, NULL);
    for (size_t i = 0; i < GA_COUNT_OF(turned_off) && result == SQLITE_OK; i++)
        result = sqlite3_db_config(database, turned_off[i], 0, NULL);
    sqlite3_limit(database, SQLITE_LIMIT_ATTACHED, 0);
    return result == SQLITE_OK &&
           sqlite3_exec(database, "PRAGMA query_only = 1; PRAGMA cell_size_check = 1", NULL, NULL,
                        NULL) == SQLITE_OK;
}

static bool open_file(struct ga_dump *dump, const struct header *header, struct ga_error *error) {
    if (!check_header(dump->path, header, error))
        return false;
    struct ga_text uri = {0};
    bool is_shared = has_journal(dump->path);
    build_uri(&uri, dump->path, !is_shared);
    bool opened =
        !uri.failed && sqlite3_open_v2(ga_text_string(&uri), &dump->database,
                                       SQLITE_OPEN_READONLY | SQLITE_OPEN_URI, NULL) == SQLITE_OK;
    ga_text_free(&uri);
    if (!opened)
        return ga_fail(error, "cannot open %s: %s", dump->path, sqlite3_errmsg(dump->database));
    /* One transaction, so that all queries see the same state. */
    return !is_shared ||
           sqlite3_exec(dump->database, "BEGIN; PRAGMA schema_version", NULL, NULL, NULL) ==
               SQLITE_OK ||
           ga_fail(
               error,
               "cannot read %s, which has another connection's changes beside it: %s. Close that "
               "connection, or run `sqlite3` with the query VACUUM on it, where it can be written",
               dump->path, sqlite3_errmsg(dump->database));
}

static bool is_marker(const char *path, const struct header *header) {
    return ga_ends_with(path, ".completed") && header->file_size == 0 && access(path, F_OK) == 0;
}

/* A spool is where a conversion was too much for the machine, so none starts unasked. */
bool ga_dump_needs_converting(const char *path) {
    struct header header;
    return !read_header(path, &header) && !is_marker(path, &header) &&
           !ga_starts_with(header.bytes, GA_SPOOL_MAGIC);
}

static bool open_other(struct ga_source source, const struct header *header, struct ga_dump *dump,
                       struct ga_error *error) {
    const char *path = source.path;
    if (is_marker(path, header))
        return ga_fail(error, "%s only marks %s as whole: the %s is %.*s", path,
                       ga_ends_with(path, ".nettrace.completed") ? "a trace" : "a dump",
                       ga_ends_with(path, ".nettrace.completed") ? "trace" : "dump",
                       (int)(strlen(path) - strlen(".completed")), path);
    if (ga_starts_with(header->bytes, GA_SPOOL_MAGIC))
        return ga_fail(error, "%s " GA_DUMP_IS_A_SPOOL, path);
    if (source.problem != NULL)
        return ga_fail(error, "%s", source.problem);
    if (source.vfs == NULL && access(path, R_OK) != 0)
        return ga_fail_errno(error, "cannot open %s", path);
    if (source.vfs == NULL)
        return ga_fail(error, "%s %s", path,
                       ga_input_kind_explain((const uint8_t *)header->bytes,
                                             header->file_size < HEADER_SIZE ? header->file_size
                                                                             : HEADER_SIZE));
    /* That VFS makes no other files, so large sorts stay in memory. */
    return (sqlite3_open_v2("dump", &dump->database, SQLITE_OPEN_READONLY, source.vfs) ==
                SQLITE_OK &&
            sqlite3_exec(dump->database, "PRAGMA temp_store = MEMORY", NULL, NULL, NULL) ==
                SQLITE_OK) ||
           ga_fail(error, "cannot open %s: %s", path, sqlite3_errmsg(dump->database));
}

bool ga_dump_open(struct ga_source source, struct ga_dump *dump, struct ga_error *error) {
    const char *path = source.path;
    *dump = (struct ga_dump){.path = path};
    struct header header;
    if (read_header(path, &header) ? !open_file(dump, &header, error)
                                   : !open_other(source, &header, dump, error))
        return false;
    if (!distrust(dump->database))
        return ga_fail(error, "%s is damaged: %s", path, sqlite3_errmsg(dump->database));

    /* Reads the schema, so that damage there is never taken for a mistake in a user's query. */
    struct ga_rows rows = ga_rows_open(dump, NULL, "SELECT 1 FROM capture");
    if (!ga_rows_next(&rows))
        ga_rows_reject(&rows, "its capture table is empty");
    return ga_rows_close(&rows, error);
}

void ga_dump_close(struct ga_dump *dump) {
    sqlite3_close(dump->database);
    *dump = (struct ga_dump){0};
}

bool ga_dump_has_column(const struct ga_dump *dump, const char *table, const char *column) {
    return sqlite3_table_column_metadata(dump->database, NULL, table, column, NULL, NULL, NULL,
                                         NULL, NULL) == SQLITE_OK;
}

bool ga_dump_is_summary(const struct ga_dump *dump) {
    return ga_dump_has_column(dump, "summary_examples", "address");
}

bool ga_dump_require_objects(const struct ga_dump *dump, const char *what, struct ga_error *error) {
    return !ga_dump_is_summary(dump) ||
           ga_fail(error,
                   "%s needs the objects, and %s is a summary. Capture without --summary, or make "
                   "a whole dump from its "
                   "spool, if that was kept: genaware import SPOOL -o DUMP",
                   what, dump->path);
}

bool ga_dump_is_dump(const char *path) {
    struct header header;
    return read_header(path, &header) &&
           big_endian(&header, AT_APPLICATION_ID, 4) == GA_DUMP_APPLICATION_ID;
}
