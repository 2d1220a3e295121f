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

/* Takes a .nettrace or a .gcdump too, as ga_input_read does; see convert.h. When the file is none
 * of these, or not a whole dump that this version reads, the error says what it is instead. The
 * caller closes the dump either way. */
bool ga_dump_open(const char *path, struct ga_dump *dump, struct ga_error *error);

/* The same, but of a trace it takes only the collections, and so needs no heap in it. */
bool ga_dump_open_collections(const char *path, struct ga_dump *dump, struct ga_error *error);

void ga_dump_close(struct ga_dump *dump);

/* For a column that older dumps lack. */
bool ga_dump_has_column(const struct ga_dump *dump, const char *table, const char *column);

/* Whether a file starts as a dump of any version does. */
bool ga_dump_is_dump(const char *path);

#endif
