/* Writes JSON as it goes, so that a result of any size can be streamed. Unlike a general library,
 * it accepts text that is not UTF-8, and its output is safe on a terminal. */
#ifndef GA_RENDER_JSON_JSON_H
#define GA_RENDER_JSON_JSON_H

#include "base/text.h"

#include <stdint.h>

/* The `format` of every command's JSON. Keys may be added within one format. */
#define GA_JSON_FORMAT 1

struct ga_json {
    struct ga_text text; /* may be written out and emptied at any time */
    unsigned depth;
    unsigned line_depth; /* containers from this depth on share one line; 0 for none */
    bool has_item;
};

/* `key` is NULL for an item of an array. A `bracket` is '{' or '[' to open, and '}' or ']' to
 * close. Closing the outermost container ends the line. */
void ga_json_open(struct ga_json *json, const char *key, char bracket);
void ga_json_open_line(struct ga_json *json, const char *key, char bracket);
void ga_json_close(struct ga_json *json, char bracket);

/* Opens the outermost object, with its `format`. */
void ga_json_start(struct ga_json *json);

/* NULL and GA_UNKNOWN become null. */
void ga_json_string(struct ga_json *json, const char *key, const char *string);
void ga_json_number(struct ga_json *json, const char *key, uint64_t number);
void ga_json_milliseconds(struct ga_json *json, const char *key, uint64_t microseconds);
void ga_json_bool(struct ga_json *json, const char *key, bool value);

/* A fraction from 0 to 1, with four decimals. */
void ga_json_share(struct ga_json *json, const char *key, double share);

/* An array of strings. */
void ga_json_strings(struct ga_json *json, const char *key, const char *const *strings,
                     size_t count);

/* Starts an item whose value the caller adds to `text`. */
void ga_json_item(struct ga_json *json, const char *key);

#endif
