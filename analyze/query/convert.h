/* Makes a .nettrace or a .gcdump into a private dump, for a command that is given one directly. */
#ifndef GA_QUERY_CONVERT_H
#define GA_QUERY_CONVERT_H

#include "base/error.h"

/* Gives the name of an SQLite VFS whose one database is the dump, or NULL.
 *
 * The dump is a file with no name in TMPDIR, so nothing is left behind however the program ends.
 * The last GA_CONVERT_KEPT stay, because a command may open its input twice and a pipe can be read
 * only once. No more than that may be open at a time. */
const char *ga_convert(const char *path, bool only_collections, struct ga_error *error);

#define GA_CONVERT_KEPT 4

#endif
