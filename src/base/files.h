/* File helpers that allocate nothing, so that a clone may call them. On failure errno says why. */
#ifndef GA_BASE_FILES_H
#define GA_BASE_FILES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

bool ga_files_write(int fd, const void *bytes, size_t length);
bool ga_files_write_at(int fd, const void *bytes, size_t length, uint64_t offset);

/* Reads exactly `length` bytes. At the end of the input it fails with EPIPE. */
bool ga_files_read(int fd, void *bytes, size_t length);

/* Copies the rest of one file to another. */
bool ga_files_copy(int from, int to);

/* Reads the start of a small file, such as one in /proc, and ends it with a NUL. Returns the number
 * of bytes; 0 if it cannot be read. */
size_t ga_files_read_small(const char *path, char *buffer, size_t size);

/* Creates a new file with mode 0600, never through a link. Returns the descriptor, or -1. */
int ga_files_create(const char *path);

/* Creates a folder and its missing parents. */
bool ga_files_make_folder(const char *path);

/* The name of an open descriptor in /proc, for a call that takes only a path. */
struct ga_fd_path {
    char text[32];
};
struct ga_fd_path ga_files_path_of(int fd);

/* Closes the descriptor, unless it is -1, and sets it to -1. Keeps errno. */
void ga_files_close(int *fd);

/* Opens a private file in a folder, with no name, so that it vanishes with its writer however that
 * ends. -1 if the filesystem has no such files, or ga_files_link could not name it. */
int ga_files_create_nameless(const char *folder);

/* Each gives a file a name, and fails if that is taken, even by a link. */
bool ga_files_link(int fd, const char *path);
bool ga_files_rename_new(const char *from, const char *to);

#endif
