/* A string builder. Running out of memory is remembered, so a caller appends freely and looks at
 * `failed` once. */
#ifndef GA_BASE_TEXT_H
#define GA_BASE_TEXT_H

#include "base/array.h"
#include "base/error.h"

#include <string.h>

struct ga_text {
    GA_ARRAY(char) bytes; /* followed by a NUL that is not counted */
    bool failed;
};

void ga_text_add(struct ga_text *text, const char *string);
void ga_text_add_bytes(struct ga_text *text, const char *bytes, size_t length);
void ga_text_format(struct ga_text *text, const char *format, ...) GA_PRINTF(2);

/* Keeps the first `length` bytes. */
void ga_text_truncate(struct ga_text *text, size_t length);

/* Never NULL; valid until the next change. */
const char *ga_text_string(const struct ga_text *text);

void ga_text_free(struct ga_text *text);

static inline bool ga_starts_with(const char *string, const char *prefix) {
    return strncmp(string, prefix, strlen(prefix)) == 0;
}

/* Skips UTF-8's byte order mark. */
static inline char *ga_text_after_mark(char *string) {
    return string + (ga_starts_with(string, "\xEF\xBB\xBF") ? 3 : 0);
}

static inline bool ga_ends_with(const char *string, const char *suffix) {
    size_t length = strlen(string);
    return length >= strlen(suffix) && strcmp(string + length - strlen(suffix), suffix) == 0;
}

#endif
