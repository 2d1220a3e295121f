/* Values, wherever they are shown. */
#ifndef GA_RENDER_TEXT_VALUES_H
#define GA_RENDER_TEXT_VALUES_H

#include "analysis/examples.h"
#include "render/json/json.h"
#include "render/text/page.h"

/* A string is quoted, and shortened to about `most_bytes`. */
void ga_render_value(struct ga_page *page, const struct ga_shown_value *value, size_t most_bytes);

/* `First keys: "a", "b", "c".` There must be some. */
void ga_render_examples_sentence(struct ga_page *page, const struct ga_examples *examples);

/* That as an indented line, or nothing. */
void ga_render_examples(struct ga_page *page, const struct ga_examples *examples);

/* `key` is NULL in an array. */
void ga_render_value_json(struct ga_json *json, const char *key,
                          const struct ga_shown_value *value);

/* Adds `first_keys` or `first_items`, or nothing. */
void ga_render_examples_json(struct ga_json *json, const struct ga_examples *examples);

#endif
