/* Where one process's files go, and what they are called. */
#ifndef GA_CAPTURE_OUTPUT_H
#define GA_CAPTURE_OUTPUT_H

#include "base/error.h"

#include <limits.h>
#include <stdint.h>

struct ga_output {
    char folder[PATH_MAX - 128]; /* absolute */
    char stem[48];               /* "genaware.<pid>", or "genaware.<pid>-<n>" if that was taken */
    int history_fd;
};

struct ga_path {
    char text[PATH_MAX];
};

/* Creates the folder (NULL is the working one), and claims a stem that no file there has by
 * creating its history file. */
bool ga_output_claim(struct ga_output *output, const char *folder, uint64_t pid,
                     struct ga_error *error);

/* The rest allocate nothing. */

/* Takes the folder and the stem from a path that ga_output_capture_path gave. False if it is none.
 */
bool ga_output_adopt(struct ga_output *output, const char *path);

struct ga_path ga_output_history_path(const struct ga_output *output);

/* "<folder>/<stem>.census" */
struct ga_path ga_output_census_path(const struct ga_output *output);

/* "<folder>/<stem>.<collection>.<ending>" */
struct ga_path ga_output_capture_path(const struct ga_output *output, uint64_t collection,
                                      const char *ending);

/* The disk that a capture's core dump takes, which has holes, and that all its files take. */
uint64_t ga_output_core_size(const struct ga_output *output, uint64_t collection);
uint64_t ga_output_capture_size(const struct ga_output *output, uint64_t collection);

/* What may be written before the disk is nearly full; GA_UNKNOWN if that cannot be told. */
uint64_t ga_output_free_bytes(const struct ga_output *output);

/* Whether the files take memory, as they do on a tmpfs. */
bool ga_output_is_in_memory(const struct ga_output *output);

#endif
