/* Preloaded into a hooked process, this puts a test in charge of the calls that the hook makes. The
 * test speaks through the folder that GA_TEST_FAULTS names:
 *
 *   countdown    a 64-bit number that each allocation lowers; the one that makes it 0 fails
 *   CALL         while this file exists, that call waits, and CALL.reached has the caller's pid
 *   slow-start   while this file exists, a clone takes a fifth of a second to get going
 *   proc/...     read in place of the real file, and so is sys/...
 *
 * The calls that can wait are those that use `gate` below. All of this may run in a clone. */
#undef _FORTIFY_SOURCE
#undef _FILE_OFFSET_BITS

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <link.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#define EXPORT __attribute__((visibility("default")))
#define FROM_HOOK ((uintptr_t)__builtin_return_address(0) - hook_start < hook_size)

void *libc_malloc(size_t size) __asm__("__libc_malloc");
void *libc_calloc(size_t count, size_t size) __asm__("__libc_calloc");
void *libc_realloc(void *old, size_t size) __asm__("__libc_realloc");

static char folder[PATH_MAX / 2];
static char preload[PATH_MAX];
static bool is_converter;
static uintptr_t hook_start;
static uintptr_t hook_size;
static _Atomic int64_t *countdown;

static int find_hook(struct dl_phdr_info *image, size_t size, void *unused) {
    (void)size;
    (void)unused;
    if (strstr(image->dlpi_name, "libgenaware-clr.so") == NULL)
        return 0;
    hook_start = image->dlpi_addr;
    for (size_t i = 0; i < image->dlpi_phnum; i++) {
        if (image->dlpi_phdr[i].p_type == PT_LOAD)
            hook_size = image->dlpi_phdr[i].p_vaddr + image->dlpi_phdr[i].p_memsz;
    }
    return 1;
}

__attribute__((constructor)) static void start(void) {
    const char *chosen = getenv("GA_TEST_FAULTS");
    const char *library = getenv("LD_PRELOAD");
    const char *hook = getenv("CORECLR_PROFILER_PATH");
    if (chosen == NULL || library == NULL)
        abort();
    snprintf(folder, sizeof folder, "%s", chosen);
    snprintf(preload, sizeof preload, "LD_PRELOAD=%s", library);
    is_converter = getenv("GENAWARE_JOB") != NULL;
    if (hook == NULL)
        return;
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/countdown", folder);
    int fd = open(path, O_RDWR | O_CLOEXEC);
    countdown = mmap(NULL, sizeof *countdown, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
    if (countdown == MAP_FAILED)
        abort();
    close(fd);
    /* A hook for musl does not load into this system's shell. */
    if (dlopen(hook, RTLD_NOW) != NULL)
        dl_iterate_phdr(find_hook, NULL);
}

static bool fails(bool from_hook) {
    if (!from_hook || --*countdown != 0)
        return false;
    errno = ENOMEM;
    return true;
}

static void gate(bool applies, const char *call) {
    if (!applies)
        return;
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", folder, call);
    if (access(path, F_OK) != 0)
        return;
    char reached[PATH_MAX];
    char pid[16];
    snprintf(reached, sizeof reached, "%s/%s.reached", folder, call);
    snprintf(pid, sizeof pid, "%d", (int)getpid());
    /* A link appears with its text in one step. The first caller's stays. */
    if (symlink(pid, reached) != 0 && errno != EEXIST)
        abort();
    while (access(path, F_OK) == 0)
        usleep(2000);
}

/* musl has no second names for these, so a build that it has to load too leaves them alone. */
#ifndef FOR_ANY_LIBC
EXPORT void *malloc(size_t size) {
    return fails(FROM_HOOK) ? NULL : libc_malloc(size);
}

EXPORT void *calloc(size_t count, size_t size) {
    return fails(FROM_HOOK) ? NULL : libc_calloc(count, size);
}

EXPORT void *realloc(void *old, size_t size) {
    return fails(FROM_HOOK) ? NULL : libc_realloc(old, size);
}

EXPORT void *reallocarray(void *old, size_t count, size_t size) {
    size_t total;
    if (fails(FROM_HOOK) || __builtin_mul_overflow(count, size, &total))
        return NULL;
    return libc_realloc(old, total);
}
#endif

EXPORT void *mmap(void *address, size_t size, int protection, int flags, int fd, off_t offset) {
    if (fails(FROM_HOOK))
        return MAP_FAILED;
    return (void *)syscall(SYS_mmap, address, size, protection, flags, fd, offset);
}

/* A clone unmaps the application's files, and this one is the test's. */
EXPORT int munmap(void *address, size_t size) {
    return address == (void *)countdown ? 0 : (int)syscall(SYS_munmap, address, size);
}

EXPORT void *mremap(void *old, size_t old_size, size_t size, int flags, ...) {
    va_list arguments;
    va_start(arguments, flags);
    void *target = flags & MREMAP_FIXED ? va_arg(arguments, void *) : NULL;
    va_end(arguments);
    if (fails(FROM_HOOK))
        return MAP_FAILED;
    return (void *)syscall(SYS_mremap, old, old_size, size, flags, target);
}

EXPORT int pthread_create(pthread_t *thread, const pthread_attr_t *attributes,
                          void *(*function)(void *), void *argument) {
    if (fails(FROM_HOOK))
        return EAGAIN;
    uintptr_t real = (uintptr_t)dlsym(RTLD_NEXT, "pthread_create");
    return ((__typeof__(&pthread_create))real)(thread, attributes, function, argument);
}

EXPORT int open(const char *path, int flags, ...) {
    va_list arguments;
    va_start(arguments, flags);
    int mode = flags & O_CREAT || (flags & O_TMPFILE) == O_TMPFILE ? va_arg(arguments, int) : 0;
    va_end(arguments);
    if ((FROM_HOOK || is_converter) &&
        (strncmp(path, "/proc/", 6) == 0 || strncmp(path, "/sys/", 5) == 0)) {
        char fake[PATH_MAX];
        snprintf(fake, sizeof fake, "%s%s", folder, path);
        int fd = (int)syscall(SYS_openat, AT_FDCWD, fake, flags, mode);
        if (fd >= 0)
            return fd;
    }
    return (int)syscall(SYS_openat, AT_FDCWD, path, flags, mode);
}

/* The clone is about to close its descriptors, and is slow to do so. */
EXPORT int dup2(int from, int to) {
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/slow-start", folder);
    if (FROM_HOOK && access(path, F_OK) == 0)
        usleep(100000);
    return from == to ? to : (int)syscall(SYS_dup3, from, to, 0);
}

/* It has closed them. */
EXPORT pid_t setsid(void) {
    gate(FROM_HOOK, "setsid");
    return (pid_t)syscall(SYS_setsid);
}

/* It is in the middle of the walk. */
EXPORT int madvise(void *address, size_t size, int advice) {
    gate(FROM_HOOK, "madvise");
    return (int)syscall(SYS_madvise, address, size, advice);
}

/* It has just finished the walk. */
EXPORT int linkat(int from_folder, const char *from, int to_folder, const char *to, int flags) {
    gate(FROM_HOOK, "linkat");
    return (int)syscall(SYS_linkat, from_folder, from, to_folder, to, flags);
}

/* It has the names, and is about to add them. */
EXPORT off_t lseek(int fd, off_t offset, int whence) {
    gate(FROM_HOOK, "lseek");
    return syscall(SYS_lseek, fd, offset, whence);
}

/* The converter is about to queue for its turn. */
EXPORT int flock(int fd, int operation) {
    gate(is_converter && operation == LOCK_EX, "flock");
    return (int)syscall(SYS_flock, fd, operation);
}

/* It has written the dump, which has no name yet. */
EXPORT int fsync(int fd) {
    gate(hook_size == 0, "fsync");
    return (int)syscall(SYS_fsync, fd);
}

/* The hook gives the converter none of its variables. */
EXPORT int execve(const char *path, char *const *arguments, char *const *environment) {
    char variable[PATH_MAX];
    snprintf(variable, sizeof variable, "GA_TEST_FAULTS=%s", folder);
    char *own[8] = {variable, preload};
    for (size_t i = 0; FROM_HOOK && i < 5 && environment[i] != NULL; i++)
        own[i + 2] = environment[i];
    return (int)syscall(SYS_execve, path, arguments, FROM_HOOK ? own : environment);
}
