/* A file that gets its name only when it is whole. */
#ifndef GA_STORE_ATOMIC_FILE_H
#define GA_STORE_ATOMIC_FILE_H

#include "base/error.h"

#include <stddef.h>
#include <stdint.h>

struct ga_atomic_file {
    const char *path; /* the name to come; the caller's */
    int fd;
    /* NULL where the filesystem has files with no name, which vanish even if the process is
     * killed. */
    char *temporary_path;
};

/* Creates an empty file of mode 0600 in the folder of `path`, which must be unused. After a
 * success, and only then, ga_atomic_file_close must follow. */
bool ga_atomic_file_open(struct ga_atomic_file *file, const char *path, struct ga_error *error);

bool ga_atomic_file_write(const struct ga_atomic_file *file, const void *bytes, size_t length,
                          uint64_t offset, struct ga_error *error);

/* Bytes past the end of the file read as zeros. */
bool ga_atomic_file_read(const struct ga_atomic_file *file, void *bytes, size_t length,
                         uint64_t offset, struct ga_error *error);

/* Flushes the file to disk and names it. Never replaces a file or follows a link. */
bool ga_atomic_file_publish(struct ga_atomic_file *file, struct ga_error *error);

/* Removes the file unless it was published. */
void ga_atomic_file_close(struct ga_atomic_file *file);

#endif
