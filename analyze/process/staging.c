#include "process/staging.h"

#include "arch/kernel.h"
#include "base/files.h"
#include "capture/journal.h"
#include "capture/locate.h"
#include "capture/request.h"
#include "process/diagnostics.h"
#include "process/platform.h"

#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

#define JOURNAL_SIZE_MAX ((size_t)16 * 1024 * 1024)

static bool hand_over(const struct ga_staging *staging, const char *name) {
    const struct ga_target *target = staging->target;
    return target->uid == geteuid() || fchownat(staging->folder_fd, name, target->uid, target->gid,
                                                AT_SYMLINK_NOFOLLOW | AT_EMPTY_PATH) == 0;
}

static int create_file(const struct ga_staging *staging, const char *name) {
    const struct ga_target *target = staging->target;
    int fd = openat(staging->folder_fd, name, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    if (fd >= 0 && target->uid != geteuid() && fchown(fd, target->uid, target->gid) != 0)
        ga_files_close(&fd);
    return fd;
}

static bool listen_for_hook(struct ga_staging *staging) {
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    snprintf(address.sun_path, sizeof address.sun_path, "/proc/self/fd/%d/" GA_REQUEST_LEASH,
             staging->folder_fd);
    staging->listener_fd = socket(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    return staging->listener_fd >= 0 &&
           bind(staging->listener_fd, (struct sockaddr *)&address, sizeof address) == 0 &&
           listen(staging->listener_fd, 4) == 0 && hand_over(staging, GA_REQUEST_LEASH);
}

/* The folder is handed over last, so that no one can swap a file while it is being filled. */
bool ga_staging_create(struct ga_staging *staging, const struct ga_target *target,
                       struct ga_error *error) {
    *staging = (struct ga_staging){
        .target = target, .folder_fd = -1, .journal_fd = -1, .listener_fd = -1, .leash_fd = -1};
    uint64_t random = 0;
    bool ok = ga_kernel_random(&random);
    snprintf(staging->name, sizeof staging->name, "genaware-%016" PRIx64, random);
    snprintf(staging->path, sizeof staging->path, "%s/%s", target->temporary, staging->name);
    if (ok && mkdirat(target->temporary_fd, staging->name, 0700) == 0)
        staging->folder_fd = openat(target->temporary_fd, staging->name,
                                    O_PATH | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    struct stat status;
    ok = staging->folder_fd >= 0 && fstat(staging->folder_fd, &status) == 0 &&
         status.st_uid == geteuid() &&
         (staging->journal_fd = create_file(staging, GA_REQUEST_JOURNAL)) >= 0 &&
         ga_journal_reserve(staging->journal_fd) && listen_for_hook(staging) &&
         hand_over(staging, "");
    return ok || ga_fail_errno(error, "cannot create a folder in %s of process %d",
                               target->temporary, (int)target->pid);
}

void ga_staging_read_journal(const struct ga_staging *staging, struct ga_text *journal) {
    char chunk[4096];
    for (ssize_t length; journal->bytes.count < JOURNAL_SIZE_MAX && !journal->failed &&
                         (length = pread(staging->journal_fd, chunk, sizeof chunk,
                                         (off_t)journal->bytes.count)) > 0;)
        ga_text_add_bytes(journal, chunk, (size_t)length);
}

/* The hook's own account of a refusal, if it got as far as that. */
static bool find_refusal(const struct ga_staging *staging, struct ga_error *error) {
    struct ga_text journal = {0};
    struct ga_journal_entry entry;
    bool found = false;
    ga_staging_read_journal(staging, &journal);
    for (size_t position = 0;
         ga_journal_next(ga_text_string(&journal), journal.bytes.count, &position, &entry);) {
        if (entry.event == GA_JOURNAL_PROBLEM)
            ga_error_set(error, "process %d: %s", (int)staging->target->pid, entry.text);
        found |= entry.event == GA_JOURNAL_PROBLEM;
    }
    ga_text_free(&journal);
    return found;
}

enum answer {
    ACCEPTED,
    FAILED,
    NOT_LOADED
};

static enum answer try_path(struct ga_staging *staging, const char *path,
                            const struct ga_text *request, struct ga_error *error) {
    const struct ga_target *target = staging->target;
    int32_t status;
    if (!ga_diagnostics_attach(target, GA_HOOK_ATTACH_MAIN, path, request, &status, error) ||
        (status == GA_DIAGNOSTICS_SLOT_TAKEN &&
         !ga_diagnostics_attach(target, GA_HOOK_ATTACH_BESIDE, path, request, &status, error)))
        return FAILED;
    if (status == 0 || status == GA_HOOK_CANCELLED)
        staging->leash_fd = accept4(staging->listener_fd, NULL, NULL, SOCK_CLOEXEC);
    if (staging->leash_fd >= 0)
        return ACCEPTED;
    if (find_refusal(staging, error))
        return FAILED;
    ga_error_set(error,
                 "process %d could not load the hook (0x%08" PRIX32
                 "). It needs .NET 8 or later. If %s is mounted "
                 "noexec, install genaware at one path inside and outside its container",
                 (int)target->pid, (uint32_t)status, target->temporary);
    return NOT_LOADED;
}

static bool copy_hook(const struct ga_staging *staging, const char *hook_path,
                      struct ga_error *error) {
    int source = open(hook_path, O_RDONLY | O_CLOEXEC);
    int copy = source >= 0 ? create_file(staging, GA_HOOK_FILE) : -1;
    bool ok = (copy >= 0 && ga_files_copy(source, copy)) ||
              ga_fail_errno(error, "cannot copy the hook to %s of process %d",
                            staging->target->temporary, (int)staging->target->pid);
    ga_files_close(&source);
    ga_files_close(&copy);
    return ok;
}

/* From the installation if the process can load that, and else from a copy. */
static enum answer try_platform(struct ga_staging *staging, bool is_musl,
                                const struct ga_text *request, struct ga_error *error) {
    const struct ga_target *target = staging->target;
    const struct ga_platform *platform = ga_platform_find(target->elf_machine, is_musl);
    char path[PATH_MAX];
    if (platform == NULL) {
        ga_error_set(error, "process %d is neither for x86-64 nor for Arm64", (int)target->pid);
        return FAILED;
    }
    if (!ga_platform_locate_hook(platform, path, error))
        return NOT_LOADED;
    enum answer answer =
        ga_target_shares_file(target, path) ? try_path(staging, path, request, error) : NOT_LOADED;
    if (answer != NOT_LOADED)
        return answer;
    unlinkat(staging->folder_fd, GA_HOOK_FILE, 0);
    if (!copy_hook(staging, path, error))
        return FAILED;
    snprintf(path, sizeof path, "%s/" GA_HOOK_FILE, staging->path);
    return try_path(staging, path, request, error);
}

/* A hook that is loaded already must get the request itself. The dynamic linker knows it by its
 * name, even if its file has been deleted or replaced since. Only trying tells whether an opaque
 * process has one, and which C library it has: glibc never loads the hook for musl. */
static bool deliver(struct ga_staging *staging, const struct ga_text *request,
                    struct ga_error *error) {
    const struct ga_target *target = staging->target;
    enum answer answer = target->has_hook || target->is_opaque
                             ? try_path(staging, GA_HOOK_FILE, request, error)
                             : NOT_LOADED;
    if (answer == NOT_LOADED && !target->has_hook && (target->is_musl || target->is_opaque))
        answer = try_platform(staging, true, request, error);
    if (answer == NOT_LOADED && !target->has_hook && !target->is_musl)
        answer = try_platform(staging, false, request, error);
    return answer == ACCEPTED;
}

bool ga_staging_request(struct ga_staging *staging, const char *verb,
                        const struct ga_text *settings, struct ga_error *error) {
    struct ga_text request = {0};
    ga_text_add_bytes(&request, verb, strlen(verb) + 1);
    ga_text_add_bytes(&request, staging->path, strlen(staging->path) + 1);
    ga_text_add_bytes(&request, ga_text_string(settings), settings->bytes.count);
    bool ok = (!request.failed || ga_fail_memory(error)) &&
              (request.bytes.count < GA_REQUEST_SIZE_MAX ||
               ga_fail(error, "the settings are too long")) &&
              deliver(staging, &request, error);
    ga_text_free(&request);
    return ok;
}

int ga_staging_open(const struct ga_staging *staging, const char *path) {
    struct stat status;
    int fd =
        openat(staging->folder_fd, basename(path), O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
    if (fd >= 0 && (fstat(fd, &status) != 0 || !S_ISREG(status.st_mode) ||
                    status.st_uid != staging->target->uid))
        ga_files_close(&fd);
    return fd;
}

void ga_staging_remove(struct ga_staging *staging) {
    /* A hook that is still at work would create the folder again, so then removing it is its job.
     */
    bool hook_is_idle =
        staging->leash_fd < 0 || recv(staging->leash_fd, &(char){0}, 1, MSG_DONTWAIT) >= 0;
    if (staging->folder_fd >= 0 && hook_is_idle)
        ga_request_remove_folder(staging->folder_fd, staging->target->temporary_fd, staging->name);
    ga_files_close(&staging->leash_fd);
    ga_files_close(&staging->listener_fd);
    ga_files_close(&staging->journal_fd);
    ga_files_close(&staging->folder_fd);
}
