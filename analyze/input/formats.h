/* The formats that are read. A new one is a folder here, and a row in formats.c. */
#ifndef GA_INPUT_FORMATS_H
#define GA_INPUT_FORMATS_H

#include "input/input.h"

struct ga_input_format {
    const char *name; /* "a .gcdump" */
    const char *signature;
    size_t signature_length;
    bool (*confirm)(const uint8_t *bytes,
                    size_t length); /* where the signature is shared; or NULL */
    /* NULL for a file with no heap, which has a command of its own. */
    bool (*read)(const struct ga_input_file *file, struct ga_input_choice choice,
                 struct ga_heap *heap, struct ga_error *error);
    bool has_collections;
    bool has_several_heaps;
};

/* By a file's first bytes, or NULL. One that ends inside a signature counts as that format, and so
 * is reported as truncated. */
const struct ga_input_format *ga_input_format_of(const uint8_t *bytes, size_t length);

#endif
