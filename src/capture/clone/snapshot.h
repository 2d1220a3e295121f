/* Takes a job through the clone and back.
 *
 *   the pause        the clone                  a thread of the hook
 *   clone   ------>  closes the descriptors
 *   resume  <------  walks into the spool       watches the memory
 *                    sends the keys  ---------> names them
 *                    unmaps heap and files
 *                    appends the names <-------
 *                    starts the converter       waits
 *
 * Without a clone, the walk runs in the pause and the thread does the rest. */
#ifndef GA_CAPTURE_CLONE_SNAPSHOT_H
#define GA_CAPTURE_CLONE_SNAPSHOT_H

#include "capture/clone/job.h"

#include <sys/types.h>

struct ga_snapshot {
    struct ga_job job;
    pid_t clone;       /* 0 without one */
    int channel;       /* the two ends of a socket: the application's... */
    int child_channel; /* ...and that of its child */
    int journal_hold;
    bool failed;           /* the job is to be abandoned... */
    struct ga_error error; /* ...for this reason */
    struct ga_pages names; /* encoded records */
    bool names_sent;
    uint64_t children_cpu_us; /* once it has finished */
};

/* In the pause, once the job is filled in. If it fails, leave out the clone and the walk. */
bool ga_snapshot_begin(struct ga_snapshot *snapshot);

/* In the pause. False, with errno set, if the system refuses a clone. */
bool ga_snapshot_clone(struct ga_snapshot *snapshot);

/* In the pause, in place of a clone. */
void ga_snapshot_walk_here(struct ga_snapshot *snapshot);

/* Then these two, on a thread with its signals blocked. After the first, the runtime is not needed
 * any more; after the second, the job has ended, said how, and left no child. */
void ga_snapshot_name(struct ga_snapshot *snapshot);
void ga_snapshot_finish(struct ga_snapshot *snapshot);

/* Between those two. */
static inline bool ga_snapshot_will_convert(const struct ga_snapshot *snapshot) {
    return snapshot->clone != 0 ? snapshot->names_sent : !snapshot->failed;
}

/* From any thread, after the names: lets the converter go on alone, so that the job ends soon. */
void ga_snapshot_release(struct ga_snapshot *snapshot);

/* Last of all: closes its descriptors. */
void ga_snapshot_close(struct ga_snapshot *snapshot);

#endif
