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

#define CENSUS_MEMORY_PER_OBJECT 18
#define CENSUS_MEMORY_PER_REF 8

#define NICENESS 5
#define STATUS_NOT_STARTED 127

static bool check_memory(const struct ga_job *job, uint64_t memory, struct ga_error *error) {
    if (job->site->program[0] == '\0')
        return ga_fail(error, "the genaware program is not beside the hook");
    struct ga_headroom headroom = ga_headroom_measure("");
    memory += MEMORY_FIXED + GA_HEADROOM_RESERVE;
    return headroom.bytes >= memory ||
           ga_fail(error, "converting it needs about %s of memory, and %s is left %s",
                   ga_units_size(memory).text, ga_units_size(headroom.bytes).text,
                   headroom.limited);
}

bool ga_convert_check_fit(const struct ga_job *job, struct ga_error *error) {
    const struct ga_spool_writer *spool = &job->walk.spool;
    uint64_t memory = MEMORY_PER_OBJECT * spool->object_count + MEMORY_PER_REF * spool->ref_count;
    memory += ga_output_is_in_memory(&job->site->output) ? job->disk_estimate : 0;
    if (!check_memory(job, memory, error))
        return false;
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

struct conversion {
    bool is_census;
    bool started;
    int status;
    char message[1024];
};

/* posix_spawn would allocate for its file actions, and fork would run the application's handlers.
 */
static pid_t start_converter(const struct ga_job *job, bool is_census, int message_fd) {
    struct ga_path spool = ga_job_path(job, "spool");
    struct ga_path result =
        is_census ? ga_output_census_path(&job->site->output) : ga_job_path(job, "db");
    char *const arguments[] = {"genaware",
                               "import",
                               job->spool_is_linked ? spool.text : "-",
                               is_census ? "--census" : "-o",
                               result.text,
                               NULL};
    sigset_t none;
    sigemptyset(&none);
    // NOLINTBEGIN(clang-analyzer-security.insecureAPI.vfork,clang-analyzer-unix.Vfork)
    pid_t pid = vfork();
    if (pid == 0) {
        /* Without this process, nothing would watch its memory or publish its dump. */
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        limit_file_size(job);
        if (!job->spool_is_linked)
            dup2(job->spool_fd, STDIN_FILENO);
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

/* Its first line, without the program's name. */
static const char *message_of(struct conversion *conversion) {
    static const char prefix[] = "genaware: ";
    char *message = conversion->message;
    message[strcspn(message, "\n")] = '\0';
    return message + (ga_starts_with(message, prefix) ? strlen(prefix) : 0);
}

static bool check_status(const struct ga_job *job, struct conversion *conversion,
                         struct ga_error *error) {
    int status = conversion->status;
    if (WIFSIGNALED(status))
        return ga_fail(error, "the converter was killed by signal %d", WTERMSIG(status));
    if (WEXITSTATUS(status) <= (conversion->is_census ? GA_CONVERT_WANTS_DUMP : 0))
        return true;
    if (conversion->message[0] == '\0')
        return ga_fail(error, "%s failed with status %d", job->site->program, WEXITSTATUS(status));
    return ga_fail(error, "%s", message_of(conversion));
}

static bool convert(const struct ga_job *job, struct conversion *conversion,
                    struct ga_error *error) {
    int ends[2];
    conversion->started = false;
    if (pipe2(ends, O_CLOEXEC) != 0)
        return ga_fail_errno(error, "cannot start the converter");
    pid_t pid = start_converter(job, conversion->is_census, ends[1]);
    ga_files_close(&ends[1]);
    bool ok = (pid > 0 || ga_fail_errno(error, "cannot start the converter")) &&
              follow_converter(ends[0], conversion->message, sizeof conversion->message, error);
    ga_files_close(&ends[0]);
    if (pid <= 0)
        return false;
    if (!ok)
        kill(pid, SIGKILL);
    int status = conversion->status = ga_child_reap(pid, &(uint64_t){0});
    conversion->started = !WIFEXITED(status) || WEXITSTATUS(status) != STATUS_NOT_STARTED;
    return ok && check_status(job, conversion, error);
}

static void publish(const struct ga_job *job, bool is_of_leak) {
    const struct ga_site *site = job->site;
    if (!site->keep_spool)
        unlink(ga_job_path(job, "spool").text);
    struct ga_path path = ga_job_path(job, "db.completed");
    int marker = ga_files_create(path.text);
    if (marker < 0)
        ga_journal_problem(&site->journal, "cannot create %s: %s", path.text, strerror(errno));
    ga_files_close(&marker);
    path = ga_job_path(job, "db");
    if (!ga_journal_add(&site->journal, GA_JOURNAL_DUMP, path.text) && !is_of_leak)
        ga_journal_say("wrote %s; `genaware report` reads it", path.text);
}

/* The history file stands for the process, so its two kinds of lock are the queues. A census does
 * not wait for a dump, which takes several times as long. */
static int await_turn(const struct ga_job *job, bool is_census) {
    int turn =
        open(ga_output_history_path(&job->site->output).text, O_RDWR | O_NOFOLLOW | O_CLOEXEC);
    if (turn >= 0 && is_census)
        fcntl(turn, F_OFD_SETLKW, &(struct flock){.l_type = F_WRLCK});
    else if (turn >= 0)
        flock(turn, LOCK_EX);
    return turn;
}

/* True if it confirmed a leak that has had no dump yet. */
static bool take_census(const struct ga_job *job) {
    const struct ga_site *site = job->site;
    const struct ga_spool_writer *spool = &job->walk.spool;
    struct conversion conversion = {.is_census = true};
    struct ga_error error;
    int turn = await_turn(job, true);
    bool ok = check_memory(job,
                           CENSUS_MEMORY_PER_OBJECT * spool->object_count +
                               CENSUS_MEMORY_PER_REF * spool->ref_count,
                           &error) &&
              convert(job, &conversion, &error);
    ga_files_close(&turn);
    if (!ok)
        ga_job_tell_of_no_census(job, error.text);
    bool may_tell = site->journal.path == NULL || job->collection.time_us >= GA_CONVERT_QUIET_US;
    bool is_new_leak = ok && WEXITSTATUS(conversion.status) == GA_CONVERT_WANTS_DUMP;
    if (is_new_leak)
        atomic_store(&site->told->of_leak, false);
    if (ok && conversion.message[0] != '\0' && may_tell &&
        !atomic_exchange(&site->told->of_leak, true))
        ga_journal_say("%s", message_of(&conversion));
    return is_new_leak;
}

static void make_dump(struct ga_job *job) {
    struct conversion conversion = {.started = true};
    struct ga_error error;
    bool is_of_leak = ga_job_is_only_census(job);
    /* From here on it is a capture like any other, whose spool is worth keeping. */
    job->trigger = GA_TRIGGER_NONE;
    int turn = await_turn(job, false);
    if (ga_job_link_spool(job, &error) && ga_convert_check_fit(job, &error) &&
        convert(job, &conversion, &error))
        publish(job, is_of_leak);
    else if (!conversion.started)
        ga_job_hand_over(job, error.text);
    else
        ga_job_keep_spool(job, error.text);
    ga_files_close(&turn);
}

static void leave_spool(struct ga_job *job) {
    const struct ga_journal *journal = &job->site->journal;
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

void ga_convert_run(struct ga_job *job) {
    if (job->site->leaves_spools) {
        leave_spool(job);
        return;
    }
    errno = 0;
    int niceness = getpriority(PRIO_PROCESS, 0);
    if (errno == 0)
        setpriority(PRIO_PROCESS, 0, niceness + NICENESS);
    bool confirms_leak = job->takes_census && take_census(job);
    if (!ga_job_is_only_census(job) || (confirms_leak && job->site->dumps_leaks))
        make_dump(job);
    else
        ga_job_remove_spool(job);
}
