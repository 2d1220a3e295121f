#include "capture/child.h"

#include "base/files.h"
#include "base/pages.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#define SHARED_STACK_SIZE ((size_t)256 * 1024)
#define MAPS_SIZE ((size_t)16 * 1024 * 1024)
#define WORTH_SHEDDING ((uint64_t)1024 * 1024)

pid_t ga_child_clone(void) {
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    pid_t pid = (pid_t)syscall(SYS_clone, 0, NULL, NULL, NULL, NULL);
    if (pid != 0)
        pthread_sigmask(SIG_SETMASK, &before, NULL);
    return pid;
}

int ga_child_run_shared(int (*function)(void *), void *argument, uint64_t *cpu_us) {
    struct ga_pages stack = {0};
    char *bottom = ga_pages_extend(&stack, SHARED_STACK_SIZE);
    pid_t pid =
        bottom ? clone(function, bottom + SHARED_STACK_SIZE, CLONE_VM | CLONE_VFORK, argument) : -1;
    int cause = errno;
    int status = pid > 0 ? ga_child_reap(pid, cpu_us) : -1;
    ga_pages_free(&stack);
    errno = cause;
    return status;
}

static void close_between(unsigned first, unsigned last) {
    if (first > last || syscall(SYS_close_range, first, last, 0) == 0)
        return;
    /* Before Linux 5.9. The table's size is far below a container's limit on descriptors. */
    char status[4096];
    ga_files_read_small("/proc/self/status", status, sizeof status);
    const char *line = strstr(status, "FDSize:");
    unsigned long size = line ? strtoul(line + strlen("FDSize:"), NULL, 10) : 65536;
    for (unsigned fd = first; fd <= last && fd < size; fd++)
        close((int)fd);
}

/* A copy of a socket or a pipe would keep it open after the application has closed it. */
static void close_descriptors(int keep, int also_keep) {
    int null = open("/dev/null", O_RDWR);
    for (int fd = STDIN_FILENO; fd <= STDOUT_FILENO; fd++) {
        if (fd != keep && fd != also_keep && dup2(null, fd) < 0)
            close(fd);
    }
    const int kept[] = {keep < also_keep ? keep : also_keep, keep < also_keep ? also_keep : keep};
    unsigned first = STDERR_FILENO + 1;
    for (size_t i = 0; i < 2; i++) {
        if (kept[i] >= (int)first) {
            close_between(first, (unsigned)kept[i] - 1);
            first = (unsigned)kept[i] + 1;
        }
    }
    close_between(first, ~0U);
}

void ga_child_prepare(int keep, int also_keep) {
    close_descriptors(keep, also_keep);
    setsid();
    /* Ignoring a signal first discards it, if it was sent to the application's group meanwhile. */
    for (int number = 1; number < NSIG; number++) {
        sigaction(number, &(struct sigaction){.sa_handler = SIG_IGN}, NULL);
        if (number != SIGXFSZ)
            sigaction(number, &(struct sigaction){.sa_handler = SIG_DFL}, NULL);
    }
    /* A limit of 1 also stops a core dump that would go to a pipe. */
    if (setrlimit(RLIMIT_CORE, &(struct rlimit){1, 1}) != 0)
        setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    prctl(PR_SET_NAME, "genaware-clone");
    int score = open("/proc/self/oom_score_adj", O_WRONLY | O_CLOEXEC);
    if (score >= 0)
        ga_files_write(score, "1000", 4);
    ga_files_close(&score);
}

static bool contains_any(uint64_t start, uint64_t end, const void *const *addresses, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if ((uint64_t)addresses[i] >= start && (uint64_t)addresses[i] < end)
            return true;
    }
    return false;
}

void ga_child_shed_memory(const void *const *keep, size_t keep_count) {
    struct ga_pages maps = {0};
    char *text = ga_pages_extend(&maps, MAPS_SIZE);
    if (text == NULL)
        return;
    ga_files_read_small("/proc/self/maps", text, MAPS_SIZE);
    /* This thread's stack and thread-local data, and the list itself. */
    const void *own[] = {&maps, &errno, text};
    uint64_t file_end = 0;
    for (char *line = text, *next; (next = strchr(line, '\n')) != NULL; line = next + 1) {
        char *rest;
        uint64_t start = strtoull(line, &rest, 16);
        uint64_t end = strtoull(rest + 1, &rest, 16);
        *next = '\0';
        bool named = strpbrk(rest, "/[") != NULL;
        /* A library's zeroed data follows its file, and may have merged with a neighbour. */
        if (!named && start != file_end && strncmp(rest, " rw-p", 5) == 0 &&
            end - start >= WORTH_SHEDDING && !contains_any(start, end, own, 3) &&
            !contains_any(start, end, keep, keep_count))
            munmap((void *)start, end - start);
        file_end = named ? end : 0;
    }
    ga_pages_free(&maps);
}

int ga_child_reap(pid_t pid, uint64_t *cpu_us) {
    int status = 0;
    struct rusage usage = {0};
    while (wait4(pid, &status, __WALL, &usage) < 0 && errno == EINTR)
        continue;
    *cpu_us += (uint64_t)(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) * 1000000 +
               (uint64_t)(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec);
    return status;
}
