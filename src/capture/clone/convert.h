/* The last step of a job in a child of the application: starts the converter, `genaware import`,
 * which makes the census, the dump or both, and reports what came of it.
 *
 * A process that has called exec sends SIGCHLD to its parent, so the child stays between the two.
 * But it keeps the application's executable busy, so it stays only as long as the application. */
#ifndef GA_CAPTURE_CLONE_CONVERT_H
#define GA_CAPTURE_CLONE_CONVERT_H

#include "capture/clone/job.h"

#include <signal.h>

/* The converter starts with all signals blocked. It gets the first of these when its parent ends,
 * and then ends too, unless it has had the second. Linux delivers the lower number first. */
#define GA_CONVERT_PARENT_ENDED SIGUSR2
#define GA_CONVERT_GO_ON_ALONE SIGUSR1

/* Once it has ended the job and said how, it exits with 0, or with this if a census has failed. */
#define GA_CONVERT_TOLD_OF_CENSUS 10

/* Must run in a child that ga_child_prepare has prepared, unless the setup leaves spools. Returns
 * when the converter ends, or when the application closes its end of the channel. The converter
 * inherits `journal_hold`. */
void ga_convert_run(struct ga_job *job, int channel, int journal_hold);

/* Ends a job whose converter could not be started, for the reason in errno. */
void ga_convert_give_up(struct ga_job *job);

/* Whether there is the memory and the disk for the dump now, and the memory for the census. */
bool ga_convert_check_fit(const struct ga_job *job, struct ga_error *error);
bool ga_convert_check_census_fit(const struct ga_job *job, struct ga_error *error);

#endif
