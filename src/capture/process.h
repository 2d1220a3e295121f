/* Facts about this process. */
#ifndef GA_CAPTURE_PROCESS_H
#define GA_CAPTURE_PROCESS_H

#include "base/pages.h"
#include "spool/facts.h"

/* Its resident memory in bytes, or GA_UNKNOWN. */
uint64_t ga_process_rss(void);

/* Appends the pid_t of each process in "/proc", or thread in "/proc/self/task", without malloc.
 * Leaves the list empty if that fails. */
void ga_process_list(const char *folder, struct ga_pages *pids);

struct ga_command_line {
    struct ga_pages text; /* the arguments, each followed by a NUL */
    size_t length;
};

/* Leaves it empty if it cannot be read. */
void ga_command_line_read(struct ga_command_line *line);

/* The argument after this one (NULL for the first), or NULL at the end. */
const char *ga_command_line_next(const struct ga_command_line *line, const char *argument);

/* Whether the arguments, joined by spaces, contain the text. */
bool ga_command_line_contains(const struct ga_command_line *line, const char *text);

void ga_command_line_free(struct ga_command_line *line);

#endif
