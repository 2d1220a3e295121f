/* Writes the file genaware.<pid>.census. src/spool/format.h has its layout. */
#ifndef GA_STORE_CENSUS_FILE_H
#define GA_STORE_CENSUS_FILE_H

#include "analysis/summaries/census.h"

/* Replaces the file in one step, so that a reader, or a kill, finds the old one or the new one
 * whole. Writers of one file must take turns. */
bool ga_census_file_write(const char *path, const struct ga_census_list *list,
                          struct ga_error *error);

#endif
