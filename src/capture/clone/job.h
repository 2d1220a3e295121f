/* One capture, from the walk to the dump: the steps that run in the clone. None uses malloc or a
 * lock, so the same steps serve in the process when there is no clone. */
#ifndef GA_CAPTURE_CLONE_JOB_H
#define GA_CAPTURE_CLONE_JOB_H

#include "capture/history/log.h"
#include "capture/journal.h"
#include "capture/output.h"
#include "capture/runtime.h"
#include "capture/trigger/pauses.h"

#define GA_TRIGGER_TEXT_SIZE 320

/* What all captures of a process share. It does not change while any is under way. */
struct ga_capture_setup {
    const struct ga_runtime *runtime;
    struct ga_output output;
    struct ga_journal journal;
    char command[256];
    char program[PATH_MAX]; /* empty if it was not found */
    char *library_path;     /* LD_LIBRARY_PATH=..., or NULL */
    /* Of a failed one, in memory that the clones share. NULL when there are no censuses. */
    atomic_bool *has_told_of_census;
    bool dumps_leaks;
    bool keep_spool;
    bool keeps_values;
    bool summary;
    uint64_t jobs;
    bool writes_core;
    bool core_only;
    bool leaves_spools; /* for `genaware attach` to convert */
};

struct ga_job {
    const struct ga_capture_setup *setup;
    const struct ga_log *log; /* this and the next are only read by the walk */
    const struct ga_pauses *pauses;
    struct ga_collection collection;
    enum ga_trigger_kind trigger; /* GA_TRIGGER_LEAK for a census alone */
    bool takes_census;
    uint64_t allocated_bytes;
    char trigger_text[GA_TRIGGER_TEXT_SIZE];
    uint64_t disk_allowance; /* what is left of GENAWARE_DISK */
    uint64_t disk_estimate;  /* of the dump, after the walk */
    uint64_t pause_us;
    uint64_t capture_us;
    struct ga_pages threads; /* pid_t; this and the next two are for a core dump */
    struct ga_pages shared_copy;
    bool shared_copy_is_whole;
    int spool_fd;
    bool spool_is_linked;
    struct ga_walk walk;
};

static inline bool ga_job_is_only_census(const struct ga_job *job) {
    return job->trigger == GA_TRIGGER_LEAK;
}

static inline bool ga_job_writes_core(const struct ga_job *job) {
    return job->setup->writes_core && !ga_job_is_only_census(job);
}

static inline bool ga_job_has_spool(const struct ga_job *job) {
    return !job->setup->core_only || ga_job_is_only_census(job);
}

/* Gives the spool its file name, if it has none. */
bool ga_job_link_spool(struct ga_job *job, struct ga_error *error);

/* Writes the spool, all but its names, and gives it its file name only when that much is whole.
 * That of a census in a clone gets none, so that nothing is left of it however the process ends. */
bool ga_job_walk(struct ga_job *job, struct ga_error *error);

/* Completes the spool with the records that naming encoded. */
bool ga_job_add_names(struct ga_job *job, const struct ga_pages *names, struct ga_error *error);

/* Ends the job in silence. */
void ga_job_remove_spool(struct ga_job *job);

/* Each ends the job and says why: the first removes the spool, and the second leaves it for
 * `genaware import`. */
void ga_job_abandon(struct ga_job *job, const char *reason);
void ga_job_keep_spool(struct ga_job *job, const char *reason);

/* Says that the job has no census, unless that has been said of an earlier one. */
void ga_job_tell_of_no_census(const struct ga_job *job, const char *reason);

/* Where no converter can be started: leaves the spool to `genaware run`, or else keeps it. */
void ga_job_hand_over(struct ga_job *job, const char *reason);

static inline struct ga_path ga_job_path(const struct ga_job *job, const char *ending) {
    return ga_output_capture_path(&job->setup->output, job->collection.number, ending);
}

#endif
