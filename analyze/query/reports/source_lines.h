/* Reads the source lines of a dump's holders. A dump of an earlier release has none. */
#ifndef GA_QUERY_REPORTS_SOURCE_LINES_H
#define GA_QUERY_REPORTS_SOURCE_LINES_H

#include "analysis/finding.h"
#include "query/open.h"

/* Adds those of the holders that the table does not have yet. */
bool ga_source_lines_read(const struct ga_dump *dump, struct ga_line_table *table,
                          struct ga_error *error);

/* Fills the `lines` of the conclusions, and of their findings and retainers. */
bool ga_source_lines_of_findings(const struct ga_dump *dump, struct ga_conclusions *conclusions,
                                 struct ga_error *error);

#endif
