#include "capture/clone/convert.h"

#include "base/array.h"
#include "base/files.h"
#include "base/numbers.h"
#include "base/units.h"
#include "capture/clone/headroom.h"
#include "capture/clone/job_variable.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

/* What the converter needs, above what was measured on the shapes of `make bench`, and on a heap
 * of survivors only. */
#define MEMORY_FIXED 16000000
#define MEMORY_PER_OBJECT 60
#define MEMORY_PER_REF 9

#define CENSUS_MEMORY_PER_OBJECT 15
#define CENSUS_MEMORY_PER_REF 7

/* The index of addresses, which has a block for each 64 KiB in which an object starts. */
#define HEAP_BYTES_PER_BYTE 48
#define MEMORY_PER_BLOCK 1400

#define DISK_OF_SUMMARY 5000000

#define STATUS_NOT_STARTED 127

static bool check_memory(const struct ga_job *job, uint64_t memory, struct ga_error *error) {
    struct ga_headroom headroom = ga_headroom_measure("");
    if (job->collection.heap_bytes != GA_UNKNOWN)
        memory += ga_least(job->collection.heap_bytes / HEAP_BYTES_PER_BYTE,
                           MEMORY_PER_BLOCK * job->walk.spool.object_count);
    memory += MEMORY_FIXED + GA_HEADROOM_RESERVE;
    return headroom.bytes >= memory ||
           ga_fail(error, "converting it needs about %s of memory, and %s is left %s",
                   ga_units_size(memory).text, ga_units_size(headroom.bytes).text,
                   headroom.limited);
}

bool ga_convert_check_fit(const struct ga_job *job, struct ga_error *error) {
    const struct ga_spool_writer *spool = &job->walk.spool;
    uint64_t memory = MEMORY_PER_OBJECT * spool->object_count + MEMORY_PER_REF * spool->ref_count;
    memory += job->walk.value_bytes;
    uint64_t disk =
        ga_least(job->disk_estimate, job->setup->summary ? DISK_OF_SUMMARY : UINT64_MAX);
    memory += ga_output_is_in_memory(&job->setup->output) ? disk : 0;
    if (!check_memory(job, memory, error))
        return false;
    if (disk + spool->written > job->disk_allowance)
        return ga_fail(error, "its dump of about %s would exceed GENAWARE_DISK",
                       ga_units_size(disk).text);
    uint64_t free_bytes = ga_output_free_bytes(&job->setup->output);
    if (disk > free_bytes)
        return ga_fail(error,
                       "the disk is too full: its dump needs about %s, and %s of space is left",
                       ga_units_size(disk).text, ga_units_size(free_bytes).text);
    return true;
}

bool ga_convert_check_census_fit(const struct ga_job *job, struct ga_error *error) {
    const struct ga_spool_writer *spool = &job->walk.spool;
    return check_memory(job,
                        CENSUS_MEMORY_PER_OBJECT * spool->object_count +
                            CENSUS_MEMORY_PER_REF * spool->ref_count,
                        error);
}

void ga_convert_give_up(struct ga_job *job) {
    struct ga_error error;
    ga_error_set_errno(&error, "cannot start the converter");
    if (ga_job_is_only_census(job) || ga_convert_check_fit(job, &error))
        ga_job_hand_over(job, error.text);
    else
        ga_job_keep_spool(job, error.text);
}

/* posix_spawn would allocate for its file actions, and fork would run the application's handlers.
 */
static pid_t start_converter(const struct ga_job *job, int journal_hold) {
    struct ga_path spool = ga_job_path(job, "spool");
    struct ga_job_variable variable = ga_job_variable_write(job);
    char *const arguments[] = {"genaware", "import", spool.text, NULL};
    char *const environment[] = {variable.text, "TERM=dumb", job->setup->library_path, NULL};
    fcntl(job->spool_fd, F_SETFD, 0);
    fcntl(journal_hold, F_SETFD, 0);
    volatile int cause = 0;
    // NOLINTBEGIN(clang-analyzer-security.insecureAPI.vfork,clang-analyzer-unix.Vfork)
    pid_t pid = vfork();
    if (pid == 0) {
        prctl(PR_SET_PDEATHSIG, GA_CONVERT_PARENT_ENDED);
        execve(job->setup->program, arguments, environment);
        cause = errno;
        _exit(STATUS_NOT_STARTED);
    }
    // NOLINTEND(clang-analyzer-security.insecureAPI.vfork,clang-analyzer-unix.Vfork)
    if (cause == 0)
        return pid;
    waitpid(pid, NULL, 0);
    errno = cause;
    return -1;
}

/* Gives its status, or 0 if it goes on alone. */
static int await_converter(pid_t pid, int signals, int channel) {
    for (int status;;) {
        struct pollfd events[] = {{.fd = signals, .events = POLLIN},
                                  {.fd = channel, .events = POLLIN}};
        poll(events, GA_COUNT_OF(events), -1);
        struct signalfd_siginfo signal;
        if (read(signals, &signal, sizeof signal) > 0 && signal.ssi_signo == SIGTERM)
            kill(pid, SIGTERM);
        if (waitpid(pid, &status, WNOHANG) == pid)
            return status;
        if (events[1].revents != 0) {
            kill(pid, GA_CONVERT_GO_ON_ALONE);
            return 0;
        }
    }
}

static void report_status(struct ga_job *job, int status) {
    struct ga_error error;
    if (WIFSIGNALED(status)) {
        ga_error_set(&error, "the converter was killed by signal %d", WTERMSIG(status));
        ga_job_keep_spool(job, error.text);
    } else if (WEXITSTATUS(status) == GA_CONVERT_TOLD_OF_CENSUS && job->takes_census) {
        atomic_store(job->setup->has_told_of_census, true);
    } else if (WEXITSTATUS(status) != 0) {
        ga_error_set(&error, "%s failed with status %d", job->setup->program, WEXITSTATUS(status));
        ga_job_hand_over(job, error.text);
    }
}

static void leave_spool(struct ga_job *job) {
    const struct ga_journal *journal = &job->setup->journal;
    struct ga_error error;
    if (!ga_job_link_spool(job, &error)) {
        ga_job_abandon(job, error.text);
        return;
    }
    if (job->takes_census)
        ga_journal_add(journal, GA_JOURNAL_CENSUS, ga_job_path(job, "spool").text);
    if (!ga_job_is_only_census(job))
        ga_journal_add(journal, GA_JOURNAL_SPOOL, ga_job_path(job, "spool").text);
}

void ga_convert_run(struct ga_job *job, int channel, int journal_hold) {
    if (job->setup->leaves_spools) {
        leave_spool(job);
        return;
    }
    if (job->setup->program[0] == '\0') {
        ga_job_keep_spool(job, "the genaware program is not beside the hook");
        return;
    }
    /* A SIGTERM that came during the walk has waited until now, when the spool is whole. */
    sigset_t awaited;
    sigemptyset(&awaited);
    sigaddset(&awaited, SIGCHLD);
    sigaddset(&awaited, SIGTERM);
    int signals = signalfd(-1, &awaited, SFD_NONBLOCK | SFD_CLOEXEC);
    pid_t pid = signals < 0 ? -1 : start_converter(job, journal_hold);
    if (pid < 0)
        ga_convert_give_up(job);
    else
        report_status(job, await_converter(pid, signals, channel));
    ga_files_close(&signals);
}
