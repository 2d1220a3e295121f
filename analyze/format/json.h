/* Reads JSON by SQLite's functions, such as json_each. */
#ifndef GA_FORMAT_JSON_H
#define GA_FORMAT_JSON_H

#include <stdbool.h>

/* Takes a row's columns as texts, or NULL. False stops the query. */
typedef bool ga_json_row_visitor(void *argument, const char *first, const char *second);

/* Runs a query of one or two columns, with the JSON as ?1. False if
 * the JSON is not valid, if memory runs out, or if the visitor stops it. */
bool ga_json_select(const char *sql, const char *json, ga_json_row_visitor *visit, void *argument);

#endif
