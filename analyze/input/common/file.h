/* An input file's bytes. */
#ifndef GA_INPUT_COMMON_FILE_H
#define GA_INPUT_COMMON_FILE_H

#include "base/error.h"

#include <stddef.h>
#include <stdint.h>

struct ga_input_file {
    const char *path; /* for messages; not copied */
    const uint8_t *bytes;
    size_t length;
};

/* "-" is the standard input. A pipe is copied, and a gzip file unpacked, into a temporary file that
 * has no name. Of such a file that is of no kind that we read, only the start is kept. */
bool ga_input_file_open(const char *path, struct ga_input_file *file, struct ga_error *error);

/* Maps a regular file that is open already. The descriptor stays the caller's. */
bool ga_input_file_adopt(int fd, const char *name, struct ga_input_file *file,
                         struct ga_error *error);

void ga_input_file_close(struct ga_input_file *file);

/* A private file in TMPDIR that vanishes with its descriptor. -1 on failure. */
int ga_input_temporary_file(struct ga_error *error);

#endif
