/* The core dump of a capture, for GENAWARE_CORE. Each of these does nothing without that setting,
 * and none uses malloc or a lock. */
#ifndef GA_CAPTURE_CORE_CORE_H
#define GA_CAPTURE_CORE_CORE_H

#include "capture/clone/job.h"

/* In the pause: keeps what a clone would lose, which is the threads and the shared memory. */
void ga_core_prepare(struct ga_job *job);

/* Before the walk, which gives pages back. It says how it went, and takes what it stored from the
 * job's allowance. A failure leaves no file, and does not end the job. */
void ga_core_write(struct ga_job *job);

/* In the application, when the job has ended. */
void ga_core_finish(struct ga_job *job);

#endif
