#include "process/target.h"

#include "arch/arch.h"
#include "base/files.h"
#include "base/text.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/openat2.h>
#include <stdio.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

struct proc_path {
    char text[64];
};

static struct proc_path proc_path(pid_t pid, const char *name) {
    struct proc_path path;
    snprintf(path.text, sizeof path.text, "/proc/%d/%s", (int)pid, name);
    return path;
}

/* Calls `take` with each part of a file in /proc, without its ending. */
static void read_parts(struct ga_target *target, const char *name, int ending,
                       void (*take)(struct ga_target *, char *)) {
    FILE *file = fopen(proc_path(target->pid, name).text, "re");
    if (file == NULL)
        return;
    char *part = NULL;
    size_t capacity = 0;
    for (ssize_t length; (length = getdelim(&part, &capacity, ending, file)) > 0;) {
        if (part[length - 1] == ending)
            part[length - 1] = '\0';
        take(target, part);
    }
    free(part);
    fclose(file);
}

/* The last number on a line is the innermost pid, and the id that is used for files. */
static void take_status(struct ga_target *target, char *line) {
    const char *last = strrchr(line, '\t');
    unsigned long number = last ? strtoul(last, NULL, 10) : 0;
    if (ga_starts_with(line, "Name:"))
        target->is_clone = ga_ends_with(line, "\tgenaware-clone");
    else if (ga_starts_with(line, "NSpid:"))
        target->inner_pid = (pid_t)number;
    else if (ga_starts_with(line, "Uid:"))
        target->uid = (uid_t)number;
    else if (ga_starts_with(line, "Gid:"))
        target->gid = (gid_t)number;
    else if (ga_starts_with(line, "Threads:"))
        target->has_threads = number > 1;
    else if (ga_starts_with(line, "VmRSS:"))
        target->rss_bytes = (uint64_t)number * 1024;
}

static void take_argument(struct ga_target *target, char *argument) {
    size_t length = strlen(target->command);
    snprintf(target->command + length, sizeof target->command - length, "%s%s", length ? " " : "",
             argument);
}

static void take_variable(struct ga_target *target, char *entry) {
    if (ga_starts_with(entry, "TMPDIR=/"))
        snprintf(target->temporary, sizeof target->temporary, "%s", entry + strlen("TMPDIR="));
    if ((ga_starts_with(entry, "DOTNET_") || ga_starts_with(entry, "COMPlus_")) &&
        strcmp(strchr(entry, '_'), "_EnableDiagnostics_Profiler=0") == 0)
        target->refuses_profilers = true;
}

static void take_mapping(struct ga_target *target, char *line) {
    static const char deleted[] = " (deleted)";
    static const char framework[] = "/Microsoft.NETCore.App/";
    char *path = strchr(line, '/');
    if (path == NULL)
        return;
    if (ga_ends_with(path, deleted))
        path[strlen(path) - strlen(deleted)] = '\0';
    target->has_hook |= ga_ends_with(path, "/libgenaware-clr.so");
    target->is_musl |=
        ga_starts_with(basename(path), "ld-musl-") || ga_ends_with(path, "-musl/libc.so");
    /* A single-file application has the runtime built in, but maps its code in the same way. */
    target->is_dotnet |=
        ga_ends_with(path, "/libcoreclr.so") || strcmp(path, "/memfd:doublemapper") == 0;
    const char *version = strstr(path, framework);
    if (version != NULL && ga_ends_with(path, "/libcoreclr.so")) {
        version += strlen(framework);
        snprintf(target->runtime, sizeof target->runtime, "%.*s", (int)strcspn(version, "/"),
                 version);
    }
}

static unsigned read_machine(pid_t pid) {
    char bytes[sizeof(Elf64_Ehdr) + 1];
    Elf64_Ehdr header = {.e_machine = GA_ARCH_ELF_MACHINE};
    if (ga_files_read_small(proc_path(pid, "exe").text, bytes, sizeof bytes) == sizeof header)
        memcpy(&header, bytes, sizeof header);
    return header.e_machine;
}

/* A link in a container must resolve against the container's root, not ours. */
static int open_inside(const struct ga_target *target, const char *path, int flags) {
    struct open_how how = {.flags = (unsigned)flags | O_CLOEXEC, .resolve = RESOLVE_IN_ROOT};
    int fd = (int)syscall(SYS_openat2, target->root_fd, path, &how, sizeof how);
    if (fd < 0 && (errno == ENOSYS || errno == EPERM))
        fd = openat(target->root_fd, path + strspn(path, "/"), flags | O_NOFOLLOW | O_CLOEXEC);
    return fd;
}

/* The 22nd field of stat; the second is a name that may hold anything. */
static unsigned long long start_time(pid_t pid) {
    char text[1024];
    ga_files_read_small(proc_path(pid, "stat").text, text, sizeof text);
    const char *at = strrchr(text, ')');
    for (int field = 2; at != NULL && field < 22; field++)
        at = strchr(at + 1, ' ');
    return at ? strtoull(at, NULL, 10) : 0;
}

static bool try_socket(struct ga_target *target, const char *folder, const char *name) {
    struct stat status;
    int fd = open_inside(target, folder, O_PATH | O_DIRECTORY);
    if (fstatat(fd, name, &status, AT_SYMLINK_NOFOLLOW) != 0 || !S_ISSOCK(status.st_mode) ||
        (target->is_opaque && status.st_uid != target->uid)) {
        ga_files_close(&fd);
        return false;
    }
    ga_files_close(&target->temporary_fd);
    target->temporary_fd = fd;
    snprintf(target->socket, sizeof target->socket, "%s", name);
    if (folder != target->temporary)
        snprintf(target->temporary, sizeof target->temporary, "%s", folder);
    return true;
}

/* The name has the process's start time, since sockets outlive processes that were killed. */
static struct proc_path expected_socket(const struct ga_target *target) {
    struct proc_path name;
    snprintf(name.text, sizeof name.text, "dotnet-diagnostic-%d-%llu-socket",
             (int)target->inner_pid, start_time(target->pid));
    return name;
}

/* A line ends with the path that a living socket was bound to. Containers that share a network may
 * have the same pid, so the expected name goes before any other. */
static void take_socket(struct ga_target *target, char *line) {
    char prefix[48];
    snprintf(prefix, sizeof prefix, "dotnet-diagnostic-%d-", (int)target->inner_pid);
    char *folder = strchr(line, '/');
    char *name = strrchr(line, '/');
    if (folder == NULL || folder == line || folder[-1] != ' ' || !ga_starts_with(name + 1, prefix))
        return;
    *name++ = '\0';
    if (target->socket[0] == '\0' || strcmp(name, expected_socket(target).text) == 0)
        try_socket(target, *folder ? folder : "/", name);
}

/* The start time reads differently from another time namespace, and the TMPDIR of an opaque process
 * is unknown. The list of its network's sockets is open to all, but may be long. */
static void find_socket(struct ga_target *target) {
    if (!try_socket(target, target->temporary, expected_socket(target).text) &&
        (target->is_dotnet || target->is_opaque) && target->has_threads)
        read_parts(target, "net/unix", '\n', take_socket);
}

bool ga_target_open(pid_t pid, struct ga_target *target, struct ga_error *error) {
    *target =
        (struct ga_target){.pid = pid, .inner_pid = pid, .temporary = "/tmp", .temporary_fd = -1};
    target->root_fd = open(proc_path(pid, "root").text, O_PATH | O_DIRECTORY | O_CLOEXEC);
    target->is_opaque = target->root_fd < 0 && (errno == EACCES || errno == EPERM);
    if (target->root_fd < 0 && !target->is_opaque)
        return ga_fail(error, "there is no process %d; `genaware ps` lists the .NET processes",
                       (int)pid);
    read_parts(target, "status", '\n', take_status);
    if (target->is_opaque && geteuid() != 0 && geteuid() != target->uid)
        return ga_fail(error,
                       "no permission to look into process %d, which runs as user %u; run this as "
                       "that user, or as root",
                       (int)pid, (unsigned)target->uid);
    if (target->is_opaque)
        target->root_fd = open("/", O_PATH | O_DIRECTORY | O_CLOEXEC);
    read_parts(target, "cmdline", '\0', take_argument);
    read_parts(target, "environ", '\0', take_variable);
    read_parts(target, "maps", '\n', take_mapping);
    target->elf_machine = read_machine(pid);
    find_socket(target);
    target->is_dotnet |= target->socket[0] != '\0';
    return target->is_dotnet || !target->is_opaque ||
           ga_fail(
               error,
               "process %d has no diagnostics socket that can be seen from here. If it is a .NET "
               "process in a container, share its temporary folder, or run this with "
               "CAP_SYS_PTRACE",
               (int)pid);
}

bool ga_target_check(const struct ga_target *target, struct ga_error *error) {
    int pid = (int)target->pid;
    if (!target->is_dotnet)
        return ga_fail(error,
                       "process %d (%.60s) has no .NET runtime; `genaware ps` lists those that do",
                       pid, target->command);
    if (target->refuses_profilers)
        return ga_fail(
            error, "process %d has DOTNET_EnableDiagnostics_Profiler=0; restart it without that",
            pid);
    if (target->socket[0] == '\0')
        return ga_fail(
            error,
            "process %d has no diagnostics socket in %s. Either diagnostics are off "
            "(DOTNET_EnableDiagnostics=0), or that folder "
            "is read-only or was cleaned. Restart it with diagnostics on, or under `genaware run`",
            pid, target->temporary);
    return true;
}

bool ga_target_shares_file(const struct ga_target *target, const char *path) {
    struct stat ours;
    struct stat theirs;
    int fd = open_inside(target, path, O_PATH);
    bool same = fd >= 0 && fstat(fd, &theirs) == 0 && stat(path, &ours) == 0 &&
                ours.st_dev == theirs.st_dev && ours.st_ino == theirs.st_ino;
    ga_files_close(&fd);
    return same;
}

void ga_target_close(struct ga_target *target) {
    ga_files_close(&target->root_fd);
    ga_files_close(&target->temporary_fd);
}
