#include "capture/convert.h"

#include "base/files.h"
#include "base/text.h"
#include "base/units.h"
#include "capture/child.h"
#include "capture/headroom.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

/* What the converter needs, above what was measured on the shapes of `make bench`, and on a heap
 * of survivors only. */
#define MEMORY_FIXED 16000000
#define MEMORY_PER_OBJECT 84
#define MEMORY_PER_REF 10

#define NICENESS 5
#define STATUS_NOT_STARTED 127

bool ga_convert_check_fit(const struct ga_job *job, struct ga_error *error) {
    const struct ga_spool_writer *spool = &job->walk.spool;
    if (job->site->program[0] == '\0')
        return ga_fail(error, "the genaware program is not beside the hook");

    uint64_t memory =
        MEMORY_FIXED + MEMORY_PER_OBJECT * spool->object_count + MEMORY_PER_REF * spool->ref_count;
    memory += ga_output_is_in_memory(&job->site->output) ? job->disk_estimate : 0;
    struct ga_headroom headroom = ga_headroom_measure("");
    if (headroom.bytes < memory + GA_HEADROOM_RESERVE)
        return ga_fail(error, "converting it needs about %s of memory, and %s is left %s",
                       ga_units_size(memory + GA_HEADROOM_RESERVE).text,
                       ga_units_size(headroom.bytes).text, headroom.limited);

    uint64_t disk = job->disk_estimate;
    if (disk + spool->written > job->disk_allowance)
        return ga_fail(error, "its dump of about %s would exceed GENAWARE_DISK",
                       ga_units_size(disk).text);
    uint64_t free_bytes = ga_output_free_bytes(&job->site->output);
    if (disk > free_bytes)
        return ga_fail(error,
                       "the disk is too full: its dump needs about %s, and %s of space is left",
                       ga_units_size(disk).text, ga_units_size(free_bytes).text);
    return true;
}

/* The estimate can be too low, and GENAWARE_DISK is a promise. */
static void limit_file_size(const struct ga_job *job) {
    uint64_t allowed = job->disk_allowance - job->walk.spool.written;
    struct rlimit limit;
    if (getrlimit(RLIMIT_FSIZE, &limit) == 0 && allowed < limit.rlim_cur) {
        limit.rlim_cur = allowed;
        setrlimit(RLIMIT_FSIZE, &limit);
    }
}

/* posix_spawn would allocate for its file actions, and fork would run the application's handlers.
 */
static pid_t start_converter(const struct ga_job *job, int message_fd) {
    struct ga_path spool = ga_job_path(job, "spool");
    struct ga_path dump = ga_job_path(job, "db");
    char *const arguments[] = {"genaware", "import", spool.text, "-o", dump.text, NULL};
    sigset_t none;
    sigemptyset(&none);
    // NOLINTBEGIN(clang-analyzer-security.insecureAPI.vfork,clang-analyzer-unix.Vfork)
    pid_t pid = vfork();
    if (pid == 0) {
        /* Without this process, nothing would watch its memory or publish its dump. */
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        limit_file_size(job);
        dup2(message_fd, STDOUT_FILENO);
        dup2(message_fd, STDERR_FILENO);
        sigprocmask(SIG_SETMASK, &none, NULL);
        execve(job->site->program, arguments, job->site->environment);
        _exit(STATUS_NOT_STARTED);
    }
    // NOLINTEND(clang-analyzer-security.insecureAPI.vfork,clang-analyzer-unix.Vfork)
    return pid;
}

/* Collects the converter's output until it ends. False if memory ran short first. */
static bool follow_converter(int message_fd, char *message, size_t size, struct ga_error *error) {
    for (size_t length = 0;;) {
        struct ga_headroom headroom = ga_headroom_measure("");
        if (headroom.bytes < GA_HEADROOM_RESERVE)
            return ga_fail(error, "its conversion was stopped with only %s of memory left %s",
                           ga_units_size(headroom.bytes).text, headroom.limited);
        struct pollfd output = {.fd = message_fd, .events = POLLIN};
        if (poll(&output, 1, ga_headroom_poll_ms(headroom)) <= 0)
            continue;
        if (length + 1 == size)
            length = 0;
        ssize_t count = read(message_fd, message + length, size - 1 - length);
        if (count <= 0)
            return true;
        length += (size_t)count;
        message[length] = '\0';
    }
}

static bool check_status(const struct ga_job *job, int status, const char *message,
                         struct ga_error *error) {
    static const char prefix[] = "genaware: ";
    if (WIFSIGNALED(status))
        return ga_fail(error, "the converter was killed by signal %d", WTERMSIG(status));
    if (WEXITSTATUS(status) == 0)
        return true;
    if (*message == '\0')
        return ga_fail(error, "%s failed with status %d", job->site->program, WEXITSTATUS(status));
    message += ga_starts_with(message, prefix) ? strlen(prefix) : 0;
    return ga_fail(error, "%.*s", (int)strcspn(message, "\n"), message);
}

static bool convert(const struct ga_job *job, bool *started, struct ga_error *error) {
    int ends[2];
    *started = false;
    if (pipe2(ends, O_CLOEXEC) != 0)
        return ga_fail_errno(error, "cannot start the converter");
    pid_t pid = start_converter(job, ends[1]);
    ga_files_close(&ends[1]);
    char message[512] = "";
    bool ok = (pid > 0 || ga_fail_errno(error, "cannot start the converter")) &&
              follow_converter(ends[0], message, sizeof message, error);
    ga_files_close(&ends[0]);
    if (pid <= 0)
        return false;
    if (!ok)
        kill(pid, SIGKILL);
    int status = ga_child_reap(pid);
    *started = !WIFEXITED(status) || WEXITSTATUS(status) != STATUS_NOT_STARTED;
    return ok && check_status(job, status, message, error);
}

static void publish(const struct ga_job *job) {
    const struct ga_site *site = job->site;
    if (!site->keep_spool)
        unlink(ga_job_path(job, "spool").text);
    struct ga_path path = ga_job_path(job, "db.completed");
    int marker = ga_files_create(path.text);
    if (marker < 0)
        ga_journal_problem(&site->journal, "cannot create %s: %s", path.text, strerror(errno));
    ga_files_close(&marker);
    path = ga_job_path(job, "db");
    if (!ga_journal_add(&site->journal, GA_JOURNAL_DUMP, path.text))
        ga_journal_say("wrote %s; `genaware report` reads it", path.text);
}

void ga_convert_run(struct ga_job *job) {
    if (job->site->leaves_spools) {
        ga_journal_add(&job->site->journal, GA_JOURNAL_SPOOL, ga_job_path(job, "spool").text);
        return;
    }
    /* The history file stands for the process, so its lock is the queue. */
    int turn =
        open(ga_output_history_path(&job->site->output).text, O_RDWR | O_NOFOLLOW | O_CLOEXEC);
    if (turn >= 0)
        flock(turn, LOCK_EX);
    errno = 0;
    int niceness = getpriority(PRIO_PROCESS, 0);
    if (errno == 0)
        setpriority(PRIO_PROCESS, 0, niceness + NICENESS);

    struct ga_error error;
    bool started = true;
    if (ga_convert_check_fit(job, &error) && convert(job, &started, &error))
        publish(job);
    else if (!started)
        ga_job_hand_over(job, error.text);
    else
        ga_job_keep_spool(job, error.text);
    ga_files_close(&turn);
}
