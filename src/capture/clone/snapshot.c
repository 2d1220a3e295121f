#include "capture/clone/snapshot.h"

#include "base/clock.h"
#include "base/files.h"
#include "base/units.h"
#include "capture/clone/child.h"
#include "capture/clone/convert.h"
#include "capture/clone/headroom.h"
#include "capture/core/core.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#define NAMES_MAX ((uint64_t)1 << 30)
#define WALK_LIMIT_US ((uint64_t)15 * 60 * 1000 * 1000)
#define CLOSING_WAIT_MS 1000
#define DESCRIPTORS_ARE_CLOSED "."
#define SPOOL_IS_WHOLE "."
#define UNNAMED "the process ended before it could name the types (see GENAWARE_EXIT_WAIT)"

static bool receive_names(int fd, struct ga_pages *names) {
    uint64_t length;
    if (!ga_files_read(fd, &length, sizeof length))
        return false;
    void *bytes = ga_pages_extend(names, length);
    return bytes != NULL && ga_files_read(fd, bytes, length);
}

/* A census with no names is of no use, and the end of a process is no failure of one. */
static void keep_unnamed(struct ga_job *job, const char *reason) {
    if (ga_job_is_only_census(job))
        ga_job_remove_spool(job);
    else
        ga_job_keep_spool(job, reason);
}

static bool exchange_names(struct ga_snapshot *snapshot) {
    struct ga_job *job = &snapshot->job;
    int channel = snapshot->child_channel;
    if (!ga_files_write(channel, &job->disk_estimate, sizeof job->disk_estimate) ||
        !ga_keys_send(&job->walk.types, channel) || !ga_keys_send(&job->walk.labels, channel))
        return false;
    const void *keep[] = {snapshot, job->setup, job->setup->has_told_of_census};
    ga_child_unmap_application(keep, GA_COUNT_OF(keep));
    return receive_names(channel, &snapshot->names);
}

static void run_clone(struct ga_snapshot *snapshot) {
    struct ga_job *job = &snapshot->job;
    struct ga_error *error = &snapshot->error;
    ga_child_close_descriptors(snapshot->child_channel, snapshot->journal_hold);
    ga_files_write(snapshot->child_channel, DESCRIPTORS_ARE_CLOSED, 1);
    ga_child_prepare();
    ga_core_write(job);
    if (!ga_job_has_spool(job))
        return;
    job->walk.in_clone = true;
    if (!ga_job_walk(job, error)) {
        ga_job_abandon(job, error->text);
        return;
    }
    if (!exchange_names(snapshot)) {
        keep_unnamed(job, errno == ENOMEM ? "there was no memory for its names" : UNNAMED);
        return;
    }
    if (!ga_job_add_names(job, &snapshot->names, error)) {
        ga_job_abandon(job, error->text);
        return;
    }
    ga_files_write(snapshot->child_channel, SPOOL_IS_WHOLE, 1);
    ga_convert_run(job, snapshot->child_channel, snapshot->journal_hold);
}

bool ga_snapshot_begin(struct ga_snapshot *snapshot) {
    /* A clone inherits the lock, so `run` waits for it even if the application ends at once. */
    snapshot->journal_hold = ga_journal_hold(&snapshot->job.setup->journal);
    snapshot->job.spool_fd = -1;
    int ends[] = {-1, -1};
    snapshot->failed = socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0;
    if (snapshot->failed)
        ga_error_set_errno(&snapshot->error, "cannot create a socket");
    snapshot->channel = ends[0];
    snapshot->child_channel = ends[1];
    return !snapshot->failed;
}

/* Until then, the application could not bind again a socket that it closes, or lock a file. */
static void await_closing(struct ga_snapshot *snapshot) {
    uint64_t deadline_us = ga_clock_us() + (uint64_t)CLOSING_WAIT_MS * 1000;
    struct pollfd channel = {.fd = snapshot->channel, .events = POLLIN};
    int ready;
    do
        ready = poll(&channel, 1, CLOSING_WAIT_MS);
    while (ready < 0 && errno == EINTR && ga_clock_us() < deadline_us);
    if (ready > 0) {
        ga_files_read(snapshot->channel, &(char){0}, 1);
        return;
    }
    kill(snapshot->clone, SIGKILL);
    snapshot->failed = true;
    ga_error_set(&snapshot->error, "the machine was too busy to start the clone within a second");
}

bool ga_snapshot_clone(struct ga_snapshot *snapshot) {
    pid_t pid = ga_child_clone();
    if (pid == 0) {
        run_clone(snapshot);
        _exit(0);
    }
    if (pid < 0)
        return false;
    snapshot->clone = pid;
    ga_files_close(&snapshot->child_channel);
    await_closing(snapshot);
    return true;
}

void ga_snapshot_walk_here(struct ga_snapshot *snapshot) {
    ga_core_write(&snapshot->job);
    snapshot->failed =
        ga_job_has_spool(&snapshot->job) && !ga_job_walk(&snapshot->job, &snapshot->error);
}

static bool check_cancelled(const struct ga_walk *walk, struct ga_error *error) {
    return !atomic_load(&walk->cancelled) ||
           ga_fail(error, "the application had to unload code before the capture was done");
}

/* Every page that the application writes now is copied, and that must not get it killed. */
static bool await_walk(struct ga_snapshot *snapshot, struct ga_error *error) {
    struct pollfd channel = {.fd = snapshot->channel, .events = POLLIN};
    uint64_t deadline_us = ga_clock_us() + WALK_LIMIT_US;
    for (;;) {
        struct ga_headroom headroom = ga_headroom_measure("");
        if (headroom.bytes < GA_HEADROOM_RESERVE)
            return ga_fail(error, "the clone was stopped with only %s of memory left %s",
                           ga_units_size(headroom.bytes).text, headroom.limited);
        if (poll(&channel, 1, ga_headroom_poll_ms(headroom)) > 0)
            return true;
        if (!check_cancelled(&snapshot->job.walk, error))
            return false;
        if (ga_clock_us() > deadline_us)
            return ga_fail(error, "the clone was stopped after walking for %s",
                           ga_units_time(WALK_LIMIT_US).text);
    }
}

/* The names are collected first, so that the spool gets all of them or none. */
static bool encode_names(struct ga_snapshot *snapshot, struct ga_error *error) {
    struct ga_job *job = &snapshot->job;
    struct ga_pages pages = {0};
    struct ga_spool_writer *writer = ga_pages_extend(&pages, sizeof *writer);
    if (writer == NULL)
        return ga_fail_memory(error);
    job->walk.collection = job->collection.number;
    ga_spool_open_memory(writer, &snapshot->names, NAMES_MAX);
    ga_spool_add_pause(writer, job->pause_us, job->capture_us);
    const struct ga_runtime *runtime = job->setup->runtime;
    bool ok = check_cancelled(&job->walk, error) &&
              runtime->name_keys(runtime->context, &job->walk, writer, error) &&
              check_cancelled(&job->walk, error) &&
              (ga_spool_flush(writer) || ga_fail_errno(error, "cannot store the names"));
    ga_pages_free(&pages);
    return ok;
}

/* A clone that has gone is no failure here: it has said why, or its exit status will. */
static bool name_for_clone(struct ga_snapshot *snapshot, struct ga_error *error) {
    struct ga_walk *walk = &snapshot->job.walk;
    if (!await_walk(snapshot, error))
        return false;
    if (!ga_files_read(snapshot->channel, &snapshot->job.disk_estimate, sizeof(uint64_t)) ||
        !ga_keys_receive(&walk->types, snapshot->channel) ||
        !ga_keys_receive(&walk->labels, snapshot->channel))
        return errno != ENOMEM || ga_fail_memory(error);
    if (!encode_names(snapshot, error))
        return false;
    uint64_t length = snapshot->names.length;
    snapshot->names_sent = ga_files_write(snapshot->channel, &length, sizeof length) &&
                           ga_files_write(snapshot->channel, snapshot->names.bytes, length);
    return true;
}

static bool is_exiting(const struct ga_job *job) {
    return atomic_load(&job->walk.cancelled) == GA_CANCEL_EXIT;
}

void ga_snapshot_name(struct ga_snapshot *snapshot) {
    struct ga_job *job = &snapshot->job;
    if (snapshot->clone != 0) {
        /* At exit the clone is left to finish its walk and keep the spool. */
        snapshot->failed =
            snapshot->failed || (!name_for_clone(snapshot, &snapshot->error) && !is_exiting(job));
        if (snapshot->failed)
            kill(snapshot->clone, SIGKILL);
        if (!snapshot->names_sent)
            ga_files_close(&snapshot->channel);
    } else if (!snapshot->failed && ga_job_has_spool(job)) {
        snapshot->failed = !encode_names(snapshot, &snapshot->error) ||
                           !ga_job_add_names(job, &snapshot->names, &snapshot->error);
        if (snapshot->failed && is_exiting(job))
            keep_unnamed(job, UNNAMED);
    }
    ga_pages_free(&snapshot->names);
    ga_keys_free(&job->walk.types);
    ga_keys_free(&job->walk.labels);
}

static int convert_in_child(void *argument) {
    struct ga_snapshot *snapshot = argument;
    ga_child_close_descriptors(snapshot->child_channel, snapshot->journal_hold);
    ga_child_prepare();
    ga_convert_run(&snapshot->job, snapshot->child_channel, snapshot->journal_hold);
    return 0;
}

static void finish_without_clone(struct ga_snapshot *snapshot) {
    struct ga_job *job = &snapshot->job;
    struct ga_error *error = &snapshot->error;
    ga_files_close(&job->spool_fd);
    if (snapshot->failed) {
        if (!is_exiting(job))
            ga_job_abandon(job, error->text);
        return;
    }
    if (job->setup->leaves_spools) {
        ga_convert_run(job, -1, -1);
        return;
    }
    int status = ga_child_run_shared(convert_in_child, snapshot, &snapshot->children_cpu_us);
    if (status < 0) {
        ga_convert_give_up(job);
    } else if (WIFSIGNALED(status)) {
        ga_error_set(error, "the converter was killed by signal %d", WTERMSIG(status));
        ga_job_keep_spool(job, error->text);
    }
}

static void finish_clone(struct ga_snapshot *snapshot) {
    struct ga_job *job = &snapshot->job;
    int status = ga_child_reap(snapshot->clone, &snapshot->children_cpu_us);
    if (!WIFSIGNALED(status))
        return;
    if (!snapshot->failed)
        ga_error_set(&snapshot->error, "the clone was killed by signal %d", WTERMSIG(status));
    job->spool_is_linked = true;
    char mark;
    if (snapshot->names_sent && recv(snapshot->channel, &mark, 1, MSG_DONTWAIT) == 1)
        ga_job_keep_spool(job, snapshot->error.text);
    else
        ga_job_abandon(job, snapshot->error.text);
}

void ga_snapshot_finish(struct ga_snapshot *snapshot) {
    if (snapshot->clone != 0)
        finish_clone(snapshot);
    else if (ga_job_has_spool(&snapshot->job) || snapshot->failed)
        finish_without_clone(snapshot);
}

void ga_snapshot_release(struct ga_snapshot *snapshot) {
    shutdown(snapshot->channel, SHUT_WR);
}

void ga_snapshot_close(struct ga_snapshot *snapshot) {
    ga_files_close(&snapshot->channel);
    ga_files_close(&snapshot->child_channel);
    ga_files_close(&snapshot->journal_hold);
}
