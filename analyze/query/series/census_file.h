/* Reads the file genaware.<pid>.census, which may be damaged or made to do harm. */
#ifndef GA_QUERY_SERIES_CENSUS_FILE_H
#define GA_QUERY_SERIES_CENSUS_FILE_H

#include "analysis/summaries/census.h"
#include "input/common/file.h"

/* Each fills an empty list. */
bool ga_census_file_read(const char *path, struct ga_census_list *list, struct ga_error *error);
bool ga_census_file_parse(const struct ga_input_file *file, struct ga_census_list *list,
                          struct ga_error *error);

#endif
