#include "base/names.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

uint64_t ga_names_hash(const char *text, size_t length) {
    uint64_t hash = 0xCBF29CE484222325U;
    for (size_t i = 0; i < length; i++)
        hash = (hash ^ (unsigned char)text[i]) * 0x100000001B3U;
    return hash;
}

const char *ga_names_add_bytes(struct ga_names *names, const char *text, size_t length) {
    uint64_t key = ga_names_hash(text, length);
    /* A string whose hash is taken by another one goes under the next free key. */
    for (uint32_t index; (index = ga_map_get(&names->by_hash, key)) != GA_NONE; key++) {
        const char *known = names->strings.items[index];
        if (strncmp(known, text, length) == 0 && known[length] == '\0')
            return known;
    }
    if (!ga_array_reserve(&names->strings, names->strings.count + 1))
        return NULL;
    char *copy = strndup(text, length);
    if (copy == NULL || !ga_map_put(&names->by_hash, key, (uint32_t)names->strings.count)) {
        free(copy);
        return NULL;
    }
    names->strings.items[names->strings.count++] = copy;
    return copy;
}

const char *ga_names_add(struct ga_names *names, const char *text) {
    return ga_names_add_bytes(names, text, strlen(text));
}

const char *ga_names_format(struct ga_names *names, const char *format, ...) {
    char *text;
    va_list arguments;
    va_start(arguments, format);
    int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    if (length < 0)
        return NULL;
    const char *name = ga_names_add_bytes(names, text, (size_t)length);
    free(text);
    return name;
}

void ga_names_free(struct ga_names *names) {
    for (size_t i = 0; i < names->strings.count; i++)
        free(names->strings.items[i]);
    ga_array_free(&names->strings);
    ga_map_free(&names->by_hash);
}
