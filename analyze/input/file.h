/* An input file's bytes. */
#ifndef GA_INPUT_FILE_H
#define GA_INPUT_FILE_H

#include "base/error.h"

#include <stddef.h>
#include <stdint.h>

struct ga_input_file {
    const char *path; /* not copied */
    const uint8_t *bytes;
    size_t length;
};

/* Fails for a file that is missing, empty or not a regular one. */
bool ga_input_file_open(const char *path, struct ga_input_file *file, struct ga_error *error);

bool ga_input_file_starts_with(const struct ga_input_file *file, const char *magic);

void ga_input_file_close(struct ga_input_file *file);

#endif
