/* A running process, as /proc shows it. It may be in a container with namespaces of its own. */
#ifndef GA_PROCESS_TARGET_H
#define GA_PROCESS_TARGET_H

#include "base/error.h"

#include <limits.h>
#include <stdint.h>
#include <sys/types.h>

struct ga_target {
    pid_t pid;
    pid_t inner_pid; /* as it sees itself */
    uid_t uid;
    gid_t gid;
    uint64_t rss_bytes;
    char command[1024];
    bool is_dotnet;
    char runtime[32]; /* its version, where the path of the runtime tells; else empty */
    unsigned elf_machine;
    bool is_musl;
    bool has_hook;
    bool is_opaque; /* its mappings, variables and root folder cannot be read, so ours stands in */
    bool has_threads;
    bool is_clone;                  /* of a hooked process, for a capture */
    char temporary[PATH_MAX - 128]; /* its temporary folder, by its own path */
    char socket[108]; /* the name of its diagnostics socket in there; empty without one */
    bool refuses_profilers;
    int root_fd;
    int temporary_fd; /* -1 without a socket */
};

/* Fails for a process that does not exist or is not the user's to reach. Close it either way.
 */
bool ga_target_open(pid_t pid, struct ga_target *target, struct ga_error *error);

/* Fails, and says what to do, unless a profiler can be attached to it. */
bool ga_target_check(const struct ga_target *target, struct ga_error *error);

/* Whether the process sees this same file under this path. */
bool ga_target_shares_file(const struct ga_target *target, const char *path);

void ga_target_close(struct ga_target *target);

#endif
