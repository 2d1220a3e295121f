#include "capture/output.h"

#include "base/files.h"
#include "base/text.h"
#include "spool/facts.h"

#include <dirent.h>
#include <errno.h>
#include <inttypes.h>
#include <linux/magic.h>
#include <stdio.h>
#include <sys/stat.h>
#include <sys/statfs.h>
#include <sys/statvfs.h>

#define CLAIM_ATTEMPTS 1000

/* Left for the application: a hundredth of the disk, and at most this. */
#define DISK_RESERVE ((uint64_t)100 * 1000 * 1000)

static void set_stem(struct ga_output *output, uint64_t pid, uint64_t number) {
    if (number == 0)
        snprintf(output->stem, sizeof output->stem, "genaware.%" PRIu64, pid);
    else
        snprintf(output->stem, sizeof output->stem, "genaware.%" PRIu64 "-%" PRIu64, pid, number);
}

/* One past the highest <n> that this pid has in the folder, where a bare pid counts as 0. */
static uint64_t first_free_number(const struct ga_output *output) {
    DIR *folder = opendir(output->folder);
    if (folder == NULL)
        return 0;
    uint64_t next = 0;
    for (struct dirent *entry; (entry = readdir(folder)) != NULL;) {
        if (!ga_starts_with(entry->d_name, output->stem))
            continue;
        char *rest = entry->d_name + strlen(output->stem);
        uint64_t number = *rest == '-' ? strtoull(rest + 1, &rest, 10) : 0;
        if (*rest == '.' && number >= next && number < UINT32_MAX)
            next = number + 1;
    }
    closedir(folder);
    return next;
}

bool ga_output_claim(struct ga_output *output, const char *folder, uint64_t pid,
                     struct ga_error *error) {
    char absolute[PATH_MAX];
    const char *wanted = folder ? folder : ".";
    output->history_fd = -1;
    if (!ga_files_make_folder(wanted) || realpath(wanted, absolute) == NULL)
        return ga_fail_errno(error, "cannot create the folder %s", wanted);
    if (strlen(absolute) >= sizeof output->folder)
        return ga_fail(error, "the path of the output folder is too long");
    snprintf(output->folder, sizeof output->folder, "%s", absolute);

    set_stem(output, pid, 0);
    uint64_t first = first_free_number(output);
    for (uint64_t number = first; number < first + CLAIM_ATTEMPTS; number++) {
        set_stem(output, pid, number);
        output->history_fd = ga_files_create(ga_output_history_path(output).text);
        if (output->history_fd >= 0 || errno != EEXIST)
            break;
    }
    return output->history_fd >= 0 ||
           ga_fail_errno(error, "cannot write to the folder %s", output->folder);
}

bool ga_output_adopt(struct ga_output *output, const char *path) {
    const char *slash = strrchr(path, '/');
    if (slash == NULL || !ga_starts_with(slash, "/genaware."))
        return false;
    size_t length = strlen("genaware.") + strcspn(slash + strlen("/genaware."), ".");
    snprintf(output->folder, sizeof output->folder, "%.*s", (int)(slash - path), path);
    snprintf(output->stem, sizeof output->stem, "%.*s", (int)length, slash + 1);
    output->history_fd = -1;
    return true;
}

struct ga_path ga_output_history_path(const struct ga_output *output) {
    struct ga_path path;
    snprintf(path.text, sizeof path.text, "%s/%s.history", output->folder, output->stem);
    return path;
}

struct ga_path ga_output_census_path(const struct ga_output *output) {
    struct ga_path path;
    snprintf(path.text, sizeof path.text, "%s/%s.census", output->folder, output->stem);
    return path;
}

struct ga_path ga_output_capture_path(const struct ga_output *output, uint64_t collection,
                                      const char *ending) {
    struct ga_path path;
    snprintf(path.text, sizeof path.text, "%s/%s.%" PRIu64 ".%s", output->folder, output->stem,
             collection, ending);
    return path;
}

uint64_t ga_output_core_size(const struct ga_output *output, uint64_t collection) {
    struct stat status;
    if (lstat(ga_output_capture_path(output, collection, "core").text, &status) != 0)
        return 0;
    return (uint64_t)status.st_blocks * 512;
}

uint64_t ga_output_capture_size(const struct ga_output *output, uint64_t collection) {
    static const char *const endings[] = {"db", "spool"};
    uint64_t total = ga_output_core_size(output, collection);
    for (size_t i = 0; i < GA_COUNT_OF(endings); i++) {
        struct stat status;
        if (lstat(ga_output_capture_path(output, collection, endings[i]).text, &status) == 0)
            total += (uint64_t)status.st_size;
    }
    return total;
}

uint64_t ga_output_free_bytes(const struct ga_output *output) {
    struct statvfs disk;
    if (statvfs(output->folder, &disk) != 0 || disk.f_blocks == 0)
        return GA_UNKNOWN;
    uint64_t reserve = disk.f_blocks * disk.f_frsize / 100;
    reserve = reserve < DISK_RESERVE ? reserve : DISK_RESERVE;
    uint64_t available = disk.f_bavail * disk.f_frsize;
    return available > reserve ? available - reserve : 0;
}

bool ga_output_is_in_memory(const struct ga_output *output) {
    struct statfs disk;
    return statfs(output->folder, &disk) == 0 &&
           (disk.f_type == TMPFS_MAGIC || disk.f_type == RAMFS_MAGIC);
}
