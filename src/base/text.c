#include "base/text.h"

#include <stdarg.h>
#include <stdio.h>

void ga_text_add_bytes(struct ga_text *text, const char *bytes, size_t length) {
    if (!ga_array_reserve(&text->bytes, text->bytes.count + length + 1)) {
        text->failed = true;
        return;
    }
    memcpy(text->bytes.items + text->bytes.count, bytes, length);
    text->bytes.count += length;
    text->bytes.items[text->bytes.count] = '\0';
}

void ga_text_add(struct ga_text *text, const char *string) {
    ga_text_add_bytes(text, string, strlen(string));
}

void ga_text_format(struct ga_text *text, const char *format, ...) {
    char *piece;
    va_list arguments;
    va_start(arguments, format);
    int length = vasprintf(&piece, format, arguments);
    va_end(arguments);
    if (length < 0) {
        text->failed = true;
        return;
    }
    ga_text_add_bytes(text, piece, (size_t)length);
    free(piece);
}

void ga_text_truncate(struct ga_text *text, size_t length) {
    if (length < text->bytes.count) {
        text->bytes.count = length;
        text->bytes.items[length] = '\0';
    }
}

const char *ga_text_string(const struct ga_text *text) {
    return text->bytes.items ? text->bytes.items : "";
}

void ga_text_free(struct ga_text *text) {
    ga_array_free(&text->bytes);
    text->failed = false;
}
