#include "capture/clone/child.h"

#include "arch/kernel.h"
#include "base/files.h"
#include "base/pages.h"
#include "base/text.h"
#include "capture/keys.h"
#include "capture/mappings.h"

#include <errno.h>
#include <fcntl.h>
#include <locale.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#define SHARED_STACK_SIZE ((size_t)256 * 1024)
#define WORTH_UNMAPPING ((uint64_t)1024 * 1024)

pid_t ga_child_clone(void) {
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    pid_t pid = ga_kernel_clone();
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
    if (first > last || ga_kernel_close_range(first, last))
        return;
    /* Before Linux 5.9. The table's size is far below a container's limit on descriptors. */
    char status[4096];
    ga_files_read_small("/proc/self/status", status, sizeof status);
    const char *line = strstr(status, "FDSize:");
    unsigned long size = line ? strtoul(line + strlen("FDSize:"), NULL, 10) : 65536;
    for (unsigned fd = first; fd <= last && fd < size; fd++)
        close((int)fd);
}

void ga_child_close_descriptors(int keep, int also_keep) {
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

void ga_child_prepare(void) {
    setsid();
    (void)!chdir("/");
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

static bool contains_any(const struct ga_mapping *mapping, const void *const *addresses,
                         size_t count) {
    for (size_t i = 0; i < count; i++) {
        if ((uint64_t)addresses[i] >= mapping->start && (uint64_t)addresses[i] < mapping->end)
            return true;
    }
    return false;
}

static bool is_needless(const struct ga_mapping *mapping, const struct ga_mapping *previous,
                        const struct ga_keys *code_files) {
    if (mapping->name[0] == '/')
        return ga_keys_find(code_files, (struct ga_key){.value = mapping->inode}) == GA_NONE;
    /* A library's zeroed data follows its file, and may have merged with a neighbour. */
    bool follows_file = previous->name[0] != '\0' && previous->end == mapping->start;
    return mapping->name[0] == '\0' && !follows_file &&
           ga_starts_with(mapping->permissions, "rw-p") &&
           mapping->end - mapping->start >= WORTH_UNMAPPING;
}

void ga_child_unmap_application(const void *const *keep, size_t keep_count) {
    /* Any other locale is a mapped file, and this one needs no memory. */
    uselocale(newlocale(LC_ALL_MASK, "C", NULL));
    struct ga_mappings mappings = {0};
    struct ga_keys code_files = {0};
    bool ok = ga_mappings_read(&mappings);
    const struct ga_mapping *list = mappings.list.bytes;
    size_t count = GA_PAGES_COUNT(&mappings.list, *list);
    for (size_t i = 0; ok && i < count; i++) {
        if (ga_starts_with(list[i].permissions, "r-xp"))
            ok = ga_keys_add(&code_files, (struct ga_key){.value = list[i].inode}) != GA_NONE;
    }
    /* This thread's stack and thread-local data, and the lists themselves. */
    const void *own[] = {&mappings,
                         &errno,
                         list,
                         mappings.text.bytes,
                         code_files.keys.bytes,
                         code_files.slots.bytes};
    for (size_t i = 0; ok && i < count; i++) {
        if (is_needless(&list[i], &list[i - (i > 0)], &code_files) &&
            !contains_any(&list[i], own, GA_COUNT_OF(own)) &&
            !contains_any(&list[i], keep, keep_count))
            munmap((void *)list[i].start, list[i].end - list[i].start);
    }
    ga_keys_free(&code_files);
    ga_mappings_free(&mappings);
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
