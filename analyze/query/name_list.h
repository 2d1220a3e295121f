/* A list of names in one column, as a JSON array. */
#ifndef GA_QUERY_NAME_LIST_H
#define GA_QUERY_NAME_LIST_H

#include "analysis/finding.h"
#include "query/rows.h"

/* The caller frees it. NULL when memory runs out. */
char *ga_name_list_encode(const ga_name_list *list);

/* Reads the next column. If it is no such list, rejects the rows with that text. */
void ga_name_list_read(struct ga_rows *rows, ga_name_list *list, const char *what_is_wrong);

#endif
