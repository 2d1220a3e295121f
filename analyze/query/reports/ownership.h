/* Whose code the names in a dump are. */
#ifndef GA_QUERY_REPORTS_OWNERSHIP_H
#define GA_QUERY_REPORTS_OWNERSHIP_H

#include "analysis/finding.h"
#include "query/open.h"

/* Fills a table for ga_origin_of_name. It stays empty for a dump that does not say. */
bool ga_ownership_read(const struct ga_dump *dump, struct ga_map *origins, struct ga_error *error);

/* Sets `users` in the types and methods of the findings and retainers. */
bool ga_ownership_mark(const struct ga_dump *dump, struct ga_conclusions *conclusions,
                       struct ga_error *error);

#endif
