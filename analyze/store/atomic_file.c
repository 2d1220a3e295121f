#include "store/atomic_file.h"

#include "base/files.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static const char *advice_for(int cause) {
    switch (cause) {
    case EEXIST:
        return "it already exists; remove it or choose another name";
    case ENOENT:
        return "its folder does not exist; create it or choose another";
    case ENOSPC:
        return "the disk is full; free some space or choose another folder";
    case EDQUOT:
        return "the disk quota is used up; free some space or choose another folder";
    case EFBIG:
        return "the file is too large for its filesystem or for `ulimit -f`";
    case EACCES:
        return "permission denied; choose a folder that you can write to";
    case EROFS:
        return "the filesystem is read-only; choose another folder";
    default:
        return strerror(cause);
    }
}

static bool fail_with(const struct ga_atomic_file *file, int cause, struct ga_error *error) {
    return ga_fail(error, "cannot write %s: %s", file->path, advice_for(cause));
}

static bool open_hidden(struct ga_atomic_file *file, const char *folder, struct ga_error *error) {
    char *path = NULL;
    if (asprintf(&path, "%s/.genaware.XXXXXX", folder) < 0)
        return ga_fail_memory(error);
    file->fd = mkostemp(path, O_CLOEXEC);
    if (file->fd < 0) {
        int cause = errno;
        free(path);
        return fail_with(file, cause, error);
    }
    file->temporary_path = path;
    return true;
}

bool ga_atomic_file_open(struct ga_atomic_file *file, const char *path, struct ga_error *error) {
    *file = (struct ga_atomic_file){.path = path, .fd = -1};
    struct stat status;
    if (lstat(path, &status) == 0)
        return fail_with(file, EEXIST, error);
    if (errno != ENOENT)
        return fail_with(file, errno, error);
    char *copy = strdup(path);
    if (copy == NULL)
        return ga_fail_memory(error);
    const char *folder = dirname(copy);
    bool ok =
        (file->fd = ga_files_create_nameless(folder)) >= 0 || open_hidden(file, folder, error);
    free(copy);
    return ok;
}

bool ga_atomic_file_write(const struct ga_atomic_file *file, const void *bytes, size_t length,
                          uint64_t offset, struct ga_error *error) {
    for (size_t done = 0; done < length;) {
        ssize_t count = pwrite(file->fd, (const char *)bytes + done, length - done, offset + done);
        if (count > 0)
            done += count;
        else if (count == 0 || errno != EINTR)
            return fail_with(file, count == 0 ? ENOSPC : errno, error);
    }
    return true;
}

bool ga_atomic_file_read(const struct ga_atomic_file *file, void *bytes, size_t length,
                         uint64_t offset, struct ga_error *error) {
    memset(bytes, 0, length);
    for (size_t done = 0; done < length;) {
        ssize_t count = pread(file->fd, (char *)bytes + done, length - done, offset + done);
        if (count == 0)
            break;
        if (count > 0)
            done += count;
        else if (errno != EINTR)
            return fail_with(file, errno, error);
    }
    return true;
}

bool ga_atomic_file_publish(struct ga_atomic_file *file, struct ga_error *error) {
    /* EINVAL is a filesystem that has nothing to flush. */
    if (fsync(file->fd) != 0 && errno != EINVAL)
        return fail_with(file, errno, error);
    bool named = file->temporary_path ? ga_files_rename_new(file->temporary_path, file->path)
                                      : ga_files_link(file->fd, file->path);
    if (!named)
        return fail_with(file, errno, error);
    free(file->temporary_path);
    file->temporary_path = NULL;
    return true;
}

void ga_atomic_file_close(struct ga_atomic_file *file) {
    close(file->fd);
    if (file->temporary_path != NULL)
        unlink(file->temporary_path);
    free(file->temporary_path);
    *file = (struct ga_atomic_file){.fd = -1};
}
