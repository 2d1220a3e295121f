#include "input/core/confined.h"

#include "arch/arch.h"
#include "base/array.h"
#include "base/files.h"

#include <errno.h>
#include <signal.h>
#include <stdalign.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

struct shared {
    enum ga_confined_end end;
    struct ga_error error;
    alignas(max_align_t) char result[];
};

/* What RLIMIT_DATA counts is the sixth figure. */
static uint64_t data_bytes(void) {
    char text[256] = "";
    ga_files_read_small("/proc/self/statm", text, sizeof text);
    char *rest = text;
    uint64_t pages = 0;
    for (int i = 0; i < 6; i++)
        pages = strtoull(rest, &rest, 10);
    return pages * GA_PAGE_SIZE;
}

/* setrlimit fails only where the limit is lower already. */
static void confine(struct ga_confinement limits) {
    static const int endings[] = {SIGALRM, SIGXCPU};
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    for (size_t i = 0; i < GA_COUNT_OF(endings); i++)
        signal(endings[i], SIG_DFL);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    /* A crash must not write a core over the one that is being read. */
    prctl(PR_SET_DUMPABLE, 0);
    rlim_t memory = data_bytes() + limits.memory_bytes;
    setrlimit(RLIMIT_DATA, &(struct rlimit){memory, memory});
    setrlimit(RLIMIT_CPU, &(struct rlimit){limits.cpu_seconds, limits.cpu_seconds + 1});
    alarm(limits.seconds);
}

static void explain(int status, struct ga_confinement limits, struct ga_error *error) {
    int number = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
    if (number == SIGXCPU)
        ga_error_set(error, "was stopped after %u s of CPU time", limits.cpu_seconds);
    else if (number == SIGALRM)
        ga_error_set(error, "was stopped after %u s", limits.seconds);
    else
        ga_error_set(error, "crashed (%s)", number ? strsignal(number) : "it ended early");
}

enum ga_confined_end
ga_confined_run(struct ga_confinement limits,
                bool (*work)(const void *argument, void *result, struct ga_error *error),
                const void *argument, void *result, size_t size, struct ga_error *error) {
    struct shared *shared = mmap(NULL, sizeof *shared + size, PROT_READ | PROT_WRITE,
                                 MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (shared == MAP_FAILED) {
        ga_error_set_errno(error, "cannot start a process");
        return GA_CONFINED_FAILED;
    }
    shared->end = GA_CONFINED_STOPPED;
    pid_t child = fork();
    if (child == 0) {
        confine(limits);
        shared->end =
            work(argument, shared->result, &shared->error) ? GA_CONFINED_DONE : GA_CONFINED_FAILED;
        _exit(0);
    }
    int status = 0;
    while (child > 0 && waitpid(child, &status, 0) < 0 && errno == EINTR)
        continue;
    enum ga_confined_end end = child < 0 ? GA_CONFINED_FAILED : shared->end;
    if (child < 0)
        ga_error_set_errno(error, "cannot start a process");
    else if (end == GA_CONFINED_DONE)
        memcpy(result, shared->result, size);
    else if (end == GA_CONFINED_FAILED)
        ga_error_set(error, "%.*s", (int)sizeof shared->error.text, shared->error.text);
    else
        explain(status, limits, error);
    munmap(shared, sizeof *shared + size);
    return end;
}
