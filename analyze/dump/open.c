#include "dump/open.h"

#include "base/text.h"
#include "dump/schema.h"

#include <fcntl.h>
#include <inttypes.h>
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

static bool read_header(const char *path, struct header *header, struct ga_error *error) {
    *header = (struct header){0};
    struct stat status;
    if (stat(path, &status) != 0)
        return ga_fail_errno(error, "cannot open %s", path);
    if (S_ISDIR(status.st_mode))
        return ga_fail(error, "%s is a folder: name one dump in it", path);
    if (!S_ISREG(status.st_mode))
        return ga_fail(error, "%s is not a regular file: save the dump to one first", path);
    header->file_size = (uint64_t)status.st_size;

    int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (file < 0)
        return ga_fail_errno(error, "cannot open %s", path);
    bool ok =
        read(file, header->bytes, HEADER_SIZE) >= 0 || ga_fail_errno(error, "cannot read %s", path);
    close(file);
    return ok;
}

static bool explain_other_file(const char *path, const struct header *header,
                               struct ga_error *error) {
    if (ga_ends_with(path, ".completed"))
        return ga_fail(error, "%s only marks a dump as whole: the dump is %.*s", path,
                       (int)(strlen(path) - strlen(".completed")), path);
    if (header->file_size == 0)
        return ga_fail(error, "%s is empty", path);
    if (ga_starts_with(header->bytes, "GASPOOL\n"))
        return ga_fail(error, "%s is a spool, not yet a dump: run 'genaware import' on it", path);
    if (ga_ends_with(path, ".history"))
        return ga_fail(error, "%s is a history of collections, not a dump: dumps end in .db", path);
    if (ga_starts_with(header->bytes, "\x1f\x8b"))
        return ga_fail(error, "%s is compressed with gzip: unpack it first", path);
    return ga_fail(error, "%s is not a genaware dump: it is not an SQLite file", path);
}

static bool check_header(const char *path, const struct header *header, struct ga_error *error) {
    if (memcmp(header->bytes, sqlite_magic, sizeof sqlite_magic) != 0)
        return explain_other_file(path, header, error);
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

/* With `immutable`, SQLite takes no lock and neither reads nor creates a file beside the dump. */
static void build_uri(struct ga_text *uri, const char *path) {
    ga_text_add(uri, path[0] == '/' ? "file://" : "file:./");
    for (; *path != '\0'; path++)
        ga_text_format(uri, strchr("%?#", *path) != NULL ? "%%%02X" : "%c", *path);
    ga_text_add(uri, "?immutable=1");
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

bool ga_dump_open(const char *path, struct ga_dump *dump, struct ga_error *error) {
    *dump = (struct ga_dump){.path = path};
    struct header header;
    if (!read_header(path, &header, error) || !check_header(path, &header, error))
        return false;

    struct ga_text uri = {0};
    build_uri(&uri, path);
    bool opened =
        !uri.failed && sqlite3_open_v2(ga_text_string(&uri), &dump->database,
                                       SQLITE_OPEN_READONLY | SQLITE_OPEN_URI, NULL) == SQLITE_OK;
    ga_text_free(&uri);
    if (!opened)
        return ga_fail(error, "cannot open %s: %s", path, sqlite3_errmsg(dump->database));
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

bool ga_dump_is_dump(const char *path) {
    struct header header;
    struct ga_error ignored;
    return read_header(path, &header, &ignored) &&
           big_endian(&header, AT_APPLICATION_ID, 4) == GA_DUMP_APPLICATION_ID;
}
