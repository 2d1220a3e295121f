/* An open dump. A dump may be damaged or made to do harm, so it is opened read-only, with its views
 * and triggers off, and no value in it is trusted. */
#ifndef GA_QUERY_OPEN_H
#define GA_QUERY_OPEN_H

#include "base/names.h"

#include <sqlite3.h>

struct ga_dump {
    sqlite3 *database;
    const char *path; /* the caller's */
};

/* What follows the name of a spool that was given in place of a dump. */
#define GA_DUMP_IS_A_SPOOL "is a spool, not yet a dump: run 'genaware import' on it"

/* Where a dump is. Only the path is set, unless that is another tool's file. */
struct ga_source {
    const char *path;
    const char *vfs;     /* an SQLite VFS whose one database is its conversion */
    const char *problem; /* or else why it could not be converted */
};

#define GA_SOURCE_AT(file) ((struct ga_source){.path = (file)})

/* When the file is not a whole dump that this version reads, the error says what it is instead. The
 * caller closes the dump either way. */
bool ga_dump_open(struct ga_source source, struct ga_dump *dump, struct ga_error *error);

/* False for a file that ga_dump_open can open or explain by itself. */
bool ga_dump_needs_converting(const char *path);

void ga_dump_close(struct ga_dump *dump);

/* For a column that older dumps lack. */
bool ga_dump_has_column(const struct ga_dump *dump, const char *table, const char *column);

/* A summary has no objects or references. */
bool ga_dump_is_summary(const struct ga_dump *dump);

/* Fails on a summary. The error says that `what` needs the objects, and how to get them. */
bool ga_dump_require_objects(const struct ga_dump *dump, const char *what, struct ga_error *error);

/* Whether a file starts as a dump of any version does. */
bool ga_dump_is_dump(const char *path);

#endif
