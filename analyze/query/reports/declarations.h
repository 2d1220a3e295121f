/* Reads where the holders of a dump's findings are declared. */
#ifndef GA_QUERY_REPORTS_DECLARATIONS_H
#define GA_QUERY_REPORTS_DECLARATIONS_H

#include "analysis/finding.h"
#include "query/open.h"

/* Fills in the `declarations` of findings and retainers whose holders are in the conclusions' pool
 * of names. */
bool ga_declarations_read(const struct ga_dump *dump, struct ga_conclusions *conclusions,
                          struct ga_error *error);

#endif
