/* What differs among musl and the versions of glibc from 2.17. The build includes this before every
 * source, so that code may call what the newest glibc has. */
#ifndef GA_ARCH_LIBC_H
#define GA_ARCH_LIBC_H

#include <errno.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#ifdef __GLIBC__

#define GA_LIBC_IS_MUSL 0

/* In the default model the loader allocates at a thread's first use, and ends the process if it
 * cannot. */
#define GA_THREAD_LOCAL __attribute__((tls_model("initial-exec"))) _Thread_local

#if !__GLIBC_PREREQ(2, 26)
static inline void *ga_libc_reallocarray(void *old, size_t count, size_t size) {
    if (size == 0 || count <= SIZE_MAX / size)
        return realloc(old, count * size);
    errno = ENOMEM;
    return NULL;
}
#define reallocarray ga_libc_reallocarray
#endif

#else

#define GA_LIBC_IS_MUSL 1

/* musl allocates for every thread when it loads a library, and refuses any other model. */
#define GA_THREAD_LOCAL _Thread_local

/* musl has only the POSIX function of this name, which writes to its argument. */
static inline char *ga_libc_basename(const char *path) {
    const char *slash = strrchr(path, '/');
    return (char *)(slash != NULL ? slash + 1 : path);
}
#include <libgen.h>
#define basename ga_libc_basename

#endif

#if GA_LIBC_IS_MUSL || __GLIBC_MINOR__ < 28
#undef RENAME_NOREPLACE
#define RENAME_NOREPLACE 1
#define renameat2(...) ((int)syscall(SYS_renameat2, __VA_ARGS__))
#endif

#endif
