#include "store/redact.h"

#include "base/files.h"
#include "base/text.h"
#include "store/schema.h"
#include "store/sqlite/inserter.h"

#include <fcntl.h>

#define OURS " FROM main.sqlite_master t"
#define THEIRS "pragma_table_info(t.name, 'source')"

/* Each gives statements to run. What the dump lacks, the copy must lack too, or it would pass for a
 * later one. `SELECT *` copies whole cells, which is many times faster, but needs the same columns.
 * The only columns that are named `note` have the messages. */
static const char *const plans[] = {
    "SELECT printf('DROP %s main.%s;', type, name)" OURS " WHERE type IN ('table', 'view')"
    " AND NOT EXISTS (SELECT 1 FROM source.sqlite_master s WHERE s.name = t.name)",

    "SELECT printf('ALTER TABLE main.%s DROP %s;', t.name, c.name)" OURS
    ", pragma_table_info(t.name, 'main') c WHERE t.type = 'table'"
    " AND c.name NOT IN (SELECT name FROM " THEIRS ")",

    "SELECT printf('INSERT INTO main.%s%s SELECT %s FROM source.%s;', name,"
    " iif(same, '', '(' || columns || ')'), iif(same, '*', columns), name)"
    " FROM (SELECT t.name, group_concat(c.name) columns,"
    "  count(*) = (SELECT count(*) FROM " THEIRS ") AND min(c.cid = s.cid) same" OURS
    "  , pragma_table_info(t.name, 'main') c, " THEIRS " s"
    "  WHERE t.type = 'table' AND c.name = s.name AND c.name != 'note'"
    "  AND t.name NOT IN ('value_summary', 'strings', 'primitives', 'duplicate_strings')"
    "  GROUP BY t.name)",
};

static int add_statement(void *script, int count, char **columns, char **names) {
    (void)count;
    (void)names;
    ga_text_add(script, columns[0]);
    return 0;
}

static bool follow(struct ga_inserter *inserter, const char *plan) {
    struct ga_text script = {0};
    bool ok = sqlite3_exec(inserter->database, plan, add_statement, &script, NULL) == SQLITE_OK;
    if (script.failed)
        ga_inserter_fail_memory(inserter);
    ga_inserter_execute(inserter, ga_text_string(&script));
    ga_text_free(&script);
    return ok;
}

static bool copy(int source, const struct ga_atomic_file *file, struct ga_error *error) {
    struct ga_inserter inserter;
    ga_inserter_open(&inserter, file);
    ga_schema_create(&inserter);
    char attach[128];
    sqlite3_snprintf(sizeof attach, attach, "ATTACH 'file:%s?vfs=unix&mode=ro' AS source",
                     ga_files_path_of(source).text);
    if (inserter.database != NULL) {
        sqlite3_db_config(inserter.database, SQLITE_DBCONFIG_TRUSTED_SCHEMA, 0, NULL);
        sqlite3_db_config(inserter.database, SQLITE_DBCONFIG_ENABLE_VIEW, 0, NULL);
    }
    ga_inserter_execute(&inserter, attach);
    bool is_planned = true;
    for (size_t i = 0; is_planned && i < GA_COUNT_OF(plans); i++)
        is_planned = follow(&inserter, plans[i]);
    return ga_inserter_close(&inserter, error) &&
           (is_planned ||
            ga_fail(error, "cannot write %s: the dump's tables are damaged", file->path));
}

bool ga_redact(const char *from, const char *to, struct ga_error *error) {
    int source = open(from, O_RDONLY | O_CLOEXEC);
    if (source < 0)
        return ga_fail_errno(error, "cannot open %s", from);
    struct ga_atomic_file file;
    bool ok = ga_atomic_file_open(&file, to, error);
    if (ok) {
        ok = copy(source, &file, error) && ga_atomic_file_publish(&file, error);
        ga_atomic_file_close(&file);
    }
    ga_files_close(&source);
    return ok;
}
