/* What `attach` and `snapshot` share: asks a running process for captures, follows it until its
 * hook is idle again, and makes dumps of the spools that it leaves. */
#ifndef GA_CLI_CAPTURING_ATTACH_CLIENT_H
#define GA_CLI_CAPTURING_ATTACH_CLIENT_H

#include <limits.h>

#include "cli/capturing/setup.h"
#include "process/staging.h"
#include "spool/history.h"

struct ga_attach_client {
    struct ga_setup setup;
    struct ga_target target;
    struct ga_staging staging;
    const char *out;
    const char *history_name; /* in the staging folder; NULL until the hook is watching */
    const char *profile_name; /* the same, until it has written one */
    struct ga_text outcome;   /* a journal whose paths are ours, for ga_outcome_tell */
    GA_ARRAY(const char *) dumps;
    char stem[PATH_MAX]; /* "<out>/genaware.<pid>" of the censuses and the history; empty until
                            needed */
    bool shows_report;   /* as in the plan */
    bool told_of_failed_census;
    const char *core; /* the path of the last core dump, or NULL */
    bool failed;      /* a capture was lost, or the hook refused */
};

struct ga_attach_client_plan {
    const char *verb;
    uint64_t duration_us;    /* after which the hook is called off; 0 for never */
    bool outlasts_interrupt; /* after the first, a capture under way still ends as a dump */
    bool shows_report;       /* of each dump, on stdout, before it is whole */
    /* Called about ten times a second while the hook watches, and once more at the end. May be
     * NULL. */
    void (*follow)(struct ga_attach_client *client, const struct ga_history *history,
                   void *context);
    /* Called last, while the staging folder is still there. Gives the exit status. */
    int (*conclude)(struct ga_attach_client *client, void *context);
    void *context;
};

/* Runs the command whose first operand is a pid, and gives its exit status. */
int ga_attach_client_run(const struct ga_arguments *arguments,
                         const struct ga_attach_client_plan *plan);

/* Reads more of the hook's journal, and acts on the entries from `position` on: a spool becomes a
 * dump, and a core dump or a finished profile is copied. */
void ga_attach_client_take_entries(struct ga_attach_client *client, struct ga_text *journal,
                                   size_t *position);

/* Copies the history and the profile from the staging folder to the output folder, and adds it to
 * the outcome. */
void ga_attach_client_keep_history(struct ga_attach_client *client);

#endif
