#include "cli/capturing/child.h"

#include "base/array.h"
#include "base/files.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    STATUS_CANNOT_RUN = 126,
    STATUS_NOT_FOUND = 127,
    STATUS_SIGNAL_BASE = 128
};

static void watch_signals(struct ga_child *child, sigset_t *original_mask) {
    static const int watched[] = {SIGHUP,  SIGINT,  SIGQUIT, SIGTERM,  SIGUSR1,
                                  SIGUSR2, SIGALRM, SIGABRT, SIGWINCH, SIGCHLD};
    sigemptyset(&child->watched);
    for (size_t i = 0; i < GA_COUNT_OF(watched); i++)
        sigaddset(&child->watched, watched[i]);
    /* A closed stderr must not replace the program's exit status with a SIGPIPE of ours. */
    sigset_t blocked = child->watched;
    sigaddset(&blocked, SIGPIPE);
    sigprocmask(SIG_BLOCK, &blocked, original_mask);
}

static bool fail_to_start(struct ga_child *child, const char *program, int cause,
                          struct ga_error *error) {
    bool missing = cause == ENOENT || cause == ENOTDIR;
    child->start_status = missing ? STATUS_NOT_FOUND : STATUS_CANNOT_RUN;
    size_t length = strlen(program);
    if (length > 4 && strcmp(program + length - 4, ".dll") == 0)
        return ga_fail(error, "cannot run %s by itself: put 'dotnet' before it", program);
    return ga_fail(error, "cannot run %s: %s", program,
                   missing && strchr(program, '/') == NULL ? "command not found" : strerror(cause));
}

bool ga_child_start(struct ga_child *child, const char *const *words, struct ga_error *error) {
    int report[2];
    if (pipe2(report, O_CLOEXEC) != 0)
        return fail_to_start(child, words[0], errno, error);
    sigset_t original_mask;
    watch_signals(child, &original_mask);
    /* Were SIGCHLD left ignored, the kernel would discard the exit status. */
    sighandler_t original_handler = signal(SIGCHLD, SIG_DFL);

    child->pid = fork();
    int cause = errno;
    if (child->pid == 0) {
        signal(SIGCHLD, original_handler);
        sigprocmask(SIG_SETMASK, &original_mask, NULL);
        execvp(words[0], (char *const *)words);
        cause = errno;
        ga_files_write(report[1], &cause, sizeof cause);
        _exit(STATUS_CANNOT_RUN);
    }
    close(report[1]);
    bool failed = child->pid < 0 || ga_files_read(report[0], &cause, sizeof cause);
    close(report[0]);
    if (failed && child->pid > 0)
        waitpid(child->pid, NULL, 0);
    return !failed || fail_to_start(child, words[0], cause, error);
}

/* A terminal signals its whole foreground group, but tells only the session's leader of a hangup.
 */
static bool child_has_it_too(const struct ga_child *child, const siginfo_t *info) {
    if (info->si_code != SI_KERNEL || info->si_signo == SIGALRM)
        return false;
    if (info->si_signo == SIGHUP && getsid(0) == getpid())
        return false;
    return getpgid(child->pid) == getpgrp();
}

/* As PID 1 of a container, this process inherits orphans as well. */
static bool reap(struct ga_child *child) {
    bool ended = false;
    int status;
    for (pid_t pid; (pid = waitpid(-1, &status, WNOHANG | __WALL)) > 0;) {
        if (pid == child->pid) {
            child->wait_status = status;
            ended = true;
        }
    }
    return ended;
}

void ga_child_wait(struct ga_child *child) {
    for (bool ended = false; !ended;) {
        siginfo_t info;
        int number = sigwaitinfo(&child->watched, &info);
        if (number == SIGCHLD)
            ended = reap(child);
        else if (number > 0 && !child_has_it_too(child, &info))
            kill(child->pid, number);
    }
}

bool ga_child_pause(const struct ga_child *child, unsigned milliseconds) {
    struct timespec moment = {milliseconds / 1000, milliseconds % 1000 * 1000000L};
    int number = sigtimedwait(&child->watched, NULL, &moment);
    return number != SIGINT && number != SIGTERM && number != SIGQUIT && number != SIGHUP;
}

int ga_child_exit_alike(const struct ga_child *child) {
    if (!WIFSIGNALED(child->wait_status))
        return WEXITSTATUS(child->wait_status);
    int number = WTERMSIG(child->wait_status);
    /* A core dump of this process could overwrite the program's. */
    prctl(PR_SET_DUMPABLE, 0);
    sigset_t only_this;
    sigemptyset(&only_this);
    sigaddset(&only_this, number);
    signal(number, SIG_DFL);
    sigprocmask(SIG_UNBLOCK, &only_this, NULL);
    raise(number);
    /* PID 1 cannot be killed from inside its namespace. */
    return STATUS_SIGNAL_BASE + number;
}
