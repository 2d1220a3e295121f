/* Takes a job through the clone and back.
 *
 *   the pause        the clone                  a thread of the hook
 *   clone   ------>  walks into the spool       watches the memory
 *                    sends the keys  ---------> names them
 *                    appends the names <-------
 *                    runs the converter         waits
 *
 * Without a clone, the walk runs in the pause and the thread does the rest. */
#ifndef GA_CAPTURE_SNAPSHOT_H
#define GA_CAPTURE_SNAPSHOT_H

#include "capture/job.h"

#include <sys/types.h>

struct ga_snapshot {
    struct ga_job job;
    pid_t clone; /* 0 without one */
    int channel;
    int journal_hold;
    bool failed;           /* the job is to be abandoned... */
    struct ga_error error; /* ...for this reason */
    struct ga_pages names; /* encoded records */
    bool names_sent;
    uint64_t children_cpu_us; /* once it has finished */
};

/* In the pause, once the job is filled in. */
void ga_snapshot_begin(struct ga_snapshot *snapshot);

/* In the pause. False, with errno set, if the system refuses a clone. */
bool ga_snapshot_clone(struct ga_snapshot *snapshot);

/* In the pause, in place of a clone. */
void ga_snapshot_walk_here(struct ga_snapshot *snapshot);

/* Then these two, on a thread with its signals blocked. After the first, the runtime is not needed
 * any more; after the second, the job has ended, said how, and left no child or descriptor. */
void ga_snapshot_name(struct ga_snapshot *snapshot);
void ga_snapshot_finish(struct ga_snapshot *snapshot);

#endif
