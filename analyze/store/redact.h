/* Copies a dump without its values. */
#ifndef GA_STORE_REDACT_H
#define GA_STORE_REDACT_H

#include "base/error.h"

#include <stdbool.h>

/* Builds a new file from the rows, so no page has a trace of what is left out: the values, the
 * messages of exceptions, and any table or column that is not genaware's own. `from` must be a
 * whole dump. The copy is written as ga_dump_write would. */
bool ga_redact(const char *from, const char *to, struct ga_error *error);

#endif
