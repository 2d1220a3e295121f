#include "cli/save.h"

#include "base/files.h"
#include "cli/output.h"
#include "query/open.h"
#include "spool/profile.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

/* `report --html *.db` would otherwise take the first dump for the page. */
static bool holds_a_capture(const char *path) {
    static const char *const endings[] = {".history", ".census", ".spool", ".nettrace", ".gcdump"};
    for (size_t i = 0; i < GA_COUNT_OF(endings); i++) {
        if (ga_ends_with(path, endings[i]))
            return true;
    }
    char start[sizeof GA_PROFILE_MAGIC] = "";
    if (ga_ends_with(path, ".profile"))
        ga_files_read_small(path, start, sizeof start);
    return strcmp(start, GA_PROFILE_MAGIC) == 0 || ga_dump_is_dump(path);
}

static bool is_an_input(const struct ga_arguments *arguments, const struct stat *target) {
    for (size_t i = 0; i < arguments->operands.count; i++) {
        struct stat input;
        if (stat(arguments->operands.items[i], &input) == 0 && input.st_dev == target->st_dev &&
            input.st_ino == target->st_ino)
            return true;
    }
    return false;
}

static bool write_to(const char *path, int flags, const struct ga_text *result) {
    int fd = open(path, O_WRONLY | O_CLOEXEC | flags, 0666);
    bool ok = fd >= 0 && ga_files_write(fd, ga_text_string(result), result->bytes.count);
    ga_files_close(&fd);
    return ok;
}

static bool replace(const char *path, const struct ga_text *result, struct ga_error *error) {
    char *file;
    if (asprintf(&file, "%s.%d.new", path, (int)getpid()) < 0)
        return ga_fail_memory(error);
    bool ok = (write_to(file, O_CREAT | O_EXCL, result) && rename(file, path) == 0) ||
              ga_fail_errno(error, "cannot write %s", path);
    if (!ok)
        unlink(file);
    free(file);
    return ok;
}

static int save(const struct ga_arguments *arguments, const char *flag, const char *path,
                const struct ga_text *result) {
    struct stat status;
    if (*path == '\0')
        return ga_output_usage(arguments->command, "--%s needs the name of a file", flag);
    if (stat(path, &status) == 0 && (holds_a_capture(path) || is_an_input(arguments, &status)))
        return ga_output_usage(arguments->command,
                               "--%s would overwrite the capture %s: name the file to write", flag,
                               path);
    /* A link, a device or a pipe is written through, and stays what it is. */
    struct ga_error error;
    bool ok =
        lstat(path, &status) == 0 && !S_ISREG(status.st_mode)
            ? write_to(path, O_TRUNC, result) || ga_fail_errno(&error, "cannot write %s", path)
            : replace(path, result, &error);
    return ok ? GA_EXIT_DONE : ga_output_failure(&error);
}

int ga_save_quietly(const struct ga_arguments *arguments, const char *flag,
                    struct ga_text *result) {
    const char *path = ga_arguments_value(arguments, flag);
    if (result->failed || strcmp(path, "-") == 0)
        return ga_output_write(stdout, result);
    int status = save(arguments, flag, path, result);
    ga_text_free(result);
    return status;
}

int ga_save_result(const struct ga_arguments *arguments, const char *flag, struct ga_text *result) {
    const char *path = ga_arguments_value(arguments, flag);
    int status = ga_save_quietly(arguments, flag, result);
    if (status == GA_EXIT_DONE && strcmp(path, "-") != 0)
        ga_output_message("wrote %s", path);
    return status;
}
