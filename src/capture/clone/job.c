#include "capture/clone/job.h"

#include "base/clock.h"
#include "base/files.h"
#include "base/numbers.h"
#include "base/units.h"
#include "capture/clone/headroom.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <sys/resource.h>
#include <unistd.h>

#define END_RECORD_SIZE 2

/* The census of a larger heap has no time to look for waste. */
#define SMALL_HEAP 256000000

/* The size of a dump, above what was measured on the shapes of `make bench` and on a web service.
 */
#define DISK_FIXED 250000
#define DISK_PER_TYPE 1000
#define DISK_PER_OBJECT 48
#define DISK_PER_REF 42
#define DISK_PER_VALUE_BYTE 3

static bool create_spool(struct ga_job *job, struct ga_error *error) {
    const char *folder = job->setup->output.folder;
    if (!ga_files_make_folder(folder))
        return ga_fail_errno(error, "cannot create the folder %s", folder);
    job->spool_fd = ga_files_create_nameless(folder);
    if (job->spool_fd < 0) {
        job->spool_fd = ga_files_create(ga_job_path(job, "spool").text);
        job->spool_is_linked = job->spool_fd >= 0;
    }
    return job->spool_fd >= 0 || ga_fail_errno(error, "cannot write to the folder %s", folder);
}

bool ga_job_link_spool(struct ga_job *job, struct ga_error *error) {
    struct ga_path path = ga_job_path(job, "spool");
    if (!job->spool_is_linked && !ga_files_link(job->spool_fd, path.text))
        return ga_fail_errno(error, "cannot create %s", path.text);
    job->spool_is_linked = true;
    return true;
}

/* A write past it would send SIGXFSZ, to the application itself when there is no clone. */
static uint64_t file_size_limit(void) {
    struct rlimit limit;
    return getrlimit(RLIMIT_FSIZE, &limit) == 0 ? limit.rlim_cur : RLIM_INFINITY;
}

static bool flush_spool(struct ga_job *job, struct ga_error *error) {
    struct ga_spool_writer *spool = &job->walk.spool;
    if (ga_spool_flush(spool))
        return true;
    if (spool->written > job->disk_allowance)
        return ga_fail(error, "it needs more than the %s that is left of GENAWARE_DISK",
                       ga_units_size(job->disk_allowance).text);
    if (spool->written > spool->limit)
        errno = spool->written > file_size_limit() ? EFBIG : ENOSPC;
    return ga_fail_errno(error, "cannot write to the folder %s", job->setup->output.folder);
}

static void write_capture(struct ga_job *job) {
    const struct ga_runtime *runtime = job->setup->runtime;
    struct ga_spool_writer *spool = &job->walk.spool;
    ga_spool_add_capture(spool, &(struct ga_spool_capture){
                                    .pid = job->setup->journal.pid,
                                    .unix_time_ms = ga_clock_read_us(CLOCK_REALTIME) / 1000,
                                    .collection = &job->collection,
                                    .trigger = job->trigger,
                                    .syntax = runtime->syntax,
                                    .runtime = runtime->name,
                                    .gc_mode = runtime->gc_mode,
                                    .command = job->setup->command,
                                    .trigger_text = job->trigger_text,
                                });
    struct ga_headroom headroom = ga_headroom_measure("");
    uint64_t heap_limit = runtime->heap_limit
                              ? runtime->heap_limit(runtime->context, headroom.cgroup_limit)
                              : GA_UNKNOWN;
    GA_SPOOL_PUT_ALL(spool, GA_SPOOL_USAGE, job->allocated_bytes + 1, headroom.cgroup_limit + 1,
                     headroom.cgroup_room + 1, heap_limit + 1);
    ga_pauses_write(job->pauses, job->collection.time_us, spool);
    uint64_t first = ga_log_first(job->log);
    for (uint64_t position = first; position < job->log->count; position++) {
        if (ga_log_at(job->log, position)->gen != GA_UNKNOWN)
            ga_spool_add_collection(spool, ga_log_at(job->log, position));
    }
    ga_spool_add_collection(spool, &job->collection);
    if (first > 0)
        ga_spool_add_warning(spool, "The history leaves out the collections before number %s.",
                             ga_units_count(ga_log_at(job->log, first)->number).text);
}

/* Nobody watches the memory during a walk in the pause, so its spool is bounded beforehand. */
static uint64_t room_for_spool(const struct ga_job *job) {
    uint64_t room = ga_output_free_bytes(&job->setup->output);
    if (job->walk.in_clone || !ga_output_is_in_memory(&job->setup->output))
        return room;
    uint64_t memory = ga_headroom_measure("").bytes;
    return ga_least(room, memory - ga_least(memory, GA_HEADROOM_RESERVE));
}

static uint64_t estimate_dump(const struct ga_walk *walk) {
    return DISK_FIXED + DISK_PER_TYPE * (uint64_t)ga_keys_count(&walk->types) +
           DISK_PER_OBJECT * walk->spool.object_count + DISK_PER_REF * walk->spool.ref_count +
           DISK_PER_VALUE_BYTE * walk->value_bytes;
}

bool ga_job_walk(struct ga_job *job, struct ga_error *error) {
    if (!create_spool(job, error))
        return false;
    uint64_t limit = ga_least(room_for_spool(job), file_size_limit());
    ga_spool_open(&job->walk.spool, job->spool_fd, ga_least(limit, job->disk_allowance));
    write_capture(job);
    job->walk.seeks_waste = !ga_job_is_only_census(job) || job->collection.heap_bytes <= SMALL_HEAP;
    const struct ga_runtime *runtime = job->setup->runtime;
    if (!flush_spool(job, error) || !runtime->walk(runtime->context, &job->walk, error))
        return false;
    if (job->walk.value_limit > 0 && job->walk.value_bytes == 0)
        ga_spool_add_warning(&job->walk.spool, "There are no values, as only .NET gives them.");
    job->disk_estimate = estimate_dump(&job->walk);
    ga_spool_add_end(&job->walk.spool, false);
    bool stays_unnamed = ga_job_is_only_census(job) && job->walk.in_clone;
    return flush_spool(job, error) && (stays_unnamed || ga_job_link_spool(job, error));
}

bool ga_job_add_names(struct ga_job *job, const struct ga_pages *names, struct ga_error *error) {
    if (lseek(job->spool_fd, -END_RECORD_SIZE, SEEK_END) < 0)
        return ga_fail_errno(error, "cannot add names to the spool");
    ga_spool_add_bytes(&job->walk.spool, names->bytes, names->length);
    ga_spool_add_end(&job->walk.spool, true);
    return flush_spool(job, error);
}

void ga_job_tell_of_no_census(const struct ga_job *job, const char *reason) {
    if (!atomic_exchange(job->setup->has_told_of_census, true))
        ga_journal_problem(&job->setup->journal, "collection %" PRIu64 " has no census: %s",
                           job->collection.number, reason);
}

void ga_job_remove_spool(struct ga_job *job) {
    if (job->spool_is_linked)
        unlink(ga_job_path(job, "spool").text);
    ga_files_close(&job->spool_fd);
}

void ga_job_abandon(struct ga_job *job, const char *reason) {
    ga_job_remove_spool(job);
    if (ga_job_is_only_census(job))
        ga_job_tell_of_no_census(job, reason);
    else
        ga_journal_problem(&job->setup->journal, "collection %" PRIu64 " was not captured: %s",
                           job->collection.number, reason);
}

void ga_job_hand_over(struct ga_job *job, const char *reason) {
    if (ga_job_is_only_census(job) || !ga_journal_add(&job->setup->journal, GA_JOURNAL_HANDED_OVER,
                                                      ga_job_path(job, "spool").text))
        ga_job_keep_spool(job, reason);
}

void ga_job_keep_spool(struct ga_job *job, const char *reason) {
    struct ga_path spool = ga_job_path(job, "spool");
    /* The converter gives the spool of a census a name when it wants a dump of it. */
    if ((ga_job_is_only_census(job) && job->spool_is_linked) || access(spool.text, F_OK) != 0) {
        ga_job_abandon(job, reason);
        return;
    }
    ga_files_close(&job->spool_fd);
    ga_journal_problem(&job->setup->journal,
                       "collection %" PRIu64
                       " has no dump yet: %s. `genaware import` makes one, on any machine, from %s",
                       job->collection.number, reason, spool.text);
    ga_journal_add(&job->setup->journal, GA_JOURNAL_SPOOL, spool.text);
}
