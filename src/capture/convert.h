/* The last step of a job: runs `genaware import` on its spool, for a census, a dump or both, and *
 * reports what came of it. */
#ifndef GA_CAPTURE_CONVERT_H
#define GA_CAPTURE_CONVERT_H

#include "capture/job.h"

/* `genaware import --census` prints a line whenever the censuses confirm a leak, and exits with
 * this when that leak has had no dump yet. */
#define GA_CONVERT_WANTS_DUMP 1

/* Where a summary will follow, that line waits for this age: before it, what grows is most often
 * start-up, and a short run is soon summarised anyway. */
#define GA_CONVERT_QUIET_US 15000000

/* Must run in a child that ga_child_prepare has prepared, never in the application, unless the site
 * leaves spools: a process that has called exec sends SIGCHLD to its parent. Conversions of one
 * process take turns. The spool is kept if the converter would not fit, or fails. */
void ga_convert_run(struct ga_job *job);

/* Whether there is the memory and the disk for it now. */
bool ga_convert_check_fit(const struct ga_job *job, struct ga_error *error);

#endif
