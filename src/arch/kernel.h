/* System calls that a libc may lack, or wraps in more than a clone can bear. */
#ifndef GA_ARCH_KERNEL_H
#define GA_ARCH_KERNEL_H

#include <errno.h>
#include <stdbool.h>
#include <stdint.h>
#include <sys/syscall.h>
#include <unistd.h>

/* A fork that runs no handlers, takes no locks and sends no SIGCHLD. */
static inline pid_t ga_kernel_clone(void) {
    return (pid_t)syscall(SYS_clone, 0, NULL, NULL, NULL, NULL);
}

static inline bool ga_kernel_close_range(unsigned first, unsigned last) {
    return syscall(SYS_close_range, first, last, 0) == 0;
}

static inline bool ga_kernel_random(uint64_t *number) {
    return syscall(SYS_getrandom, number, sizeof *number, 0) == sizeof *number;
}

/* Fills the buffer with struct dirent, and returns how many bytes. */
static inline long ga_kernel_read_folder(int fd, void *entries, size_t size) {
    return syscall(SYS_getdents64, fd, entries, size);
}

/* The kernel copies the new mask in before it looks at `how`, so an invalid `how` changes nothing
 * and gives EINVAL for readable memory, EFAULT otherwise. No sandbox forbids this call. */
static inline bool ga_kernel_can_read(uint64_t address) {
    return syscall(SYS_rt_sigprocmask, -1, address, NULL, sizeof(uint64_t)) < 0 && errno == EINVAL;
}

#endif
