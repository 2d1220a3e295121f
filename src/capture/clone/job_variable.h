/* GENAWARE_JOB, by which a clone tells the converter of its job. An upgrade may replace the program
 * under a running hook, so this is text: numbers, of which new ones go last, then a colon and the
 * path of the journal. */
#ifndef GA_CAPTURE_CLONE_JOB_VARIABLE_H
#define GA_CAPTURE_CLONE_JOB_VARIABLE_H

#include "capture/clone/job.h"

#define GA_JOB_VARIABLE "GENAWARE_JOB"

struct ga_job_variable {
    char text[PATH_MAX + 512]; /* with its name */
};

struct ga_job_variable ga_job_variable_write(const struct ga_job *job);

/* Fills in as much of a zeroed job and setup as the steps after the names need. The setup's
 * `has_told_of_census` must point somewhere, and the value must outlive both. */
bool ga_job_variable_read(const char *value, const char *spool_path, struct ga_job *job,
                          struct ga_capture_setup *setup, struct ga_error *error);

#endif
