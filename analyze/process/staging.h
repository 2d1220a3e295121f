/* The folder that the program shares with the hook in a running process (capture/request.h). That
 * process may be another user's, so nothing in the folder is trusted or followed. */
#ifndef GA_PROCESS_STAGING_H
#define GA_PROCESS_STAGING_H

#include "base/text.h"
#include "process/target.h"

struct ga_staging {
    const struct ga_target *target;
    char name[32];
    char path[PATH_MAX - 64]; /* as the process sees it */
    int folder_fd;
    int journal_fd;
    int listener_fd;
    int leash_fd; /* -1 until the hook has accepted a request */
};

/* Remove it whether or not this succeeds. */
bool ga_staging_create(struct ga_staging *staging, const struct ga_target *target,
                       struct ga_error *error);

/* Loads the hook for the process's platform if need be, and hands it a request: a verb, and
 * settings that each end in a NUL. */
bool ga_staging_request(struct ga_staging *staging, const char *verb,
                        const struct ga_text *settings, struct ga_error *error);

/* Appends what the journal has gained. */
void ga_staging_read_journal(const struct ga_staging *staging, struct ga_text *journal);

/* Opens a regular file of the folder, by the last part of a path that the hook gave; else -1. */
int ga_staging_open(const struct ga_staging *staging, const char *path);

void ga_staging_remove(struct ga_staging *staging);

#endif
