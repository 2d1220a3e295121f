#include "base/files.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

static bool write_all(int fd, const char *bytes, size_t length, off_t offset) {
    for (size_t done = 0; done < length;) {
        ssize_t count = offset < 0 ? write(fd, bytes + done, length - done)
                                   : pwrite(fd, bytes + done, length - done, offset + (off_t)done);
        if (count < 0 && errno != EINTR)
            return false;
        done += count > 0 ? (size_t)count : 0;
    }
    return true;
}

bool ga_files_write(int fd, const void *bytes, size_t length) {
    return write_all(fd, bytes, length, -1);
}

bool ga_files_write_at(int fd, const void *bytes, size_t length, uint64_t offset) {
    return write_all(fd, bytes, length, (off_t)offset);
}

static size_t read_up_to(int fd, char *bytes, size_t length) {
    size_t done = 0;
    while (done < length) {
        ssize_t count = read(fd, bytes + done, length - done);
        if (count == 0)
            errno = EPIPE;
        if (count <= 0 && errno != EINTR)
            break;
        done += count > 0 ? (size_t)count : 0;
    }
    return done;
}

bool ga_files_read(int fd, void *bytes, size_t length) {
    return read_up_to(fd, bytes, length) == length;
}

bool ga_files_copy(int from, int to) {
    ssize_t count;
    while ((count = sendfile(to, from, NULL, (size_t)1 << 30)) > 0)
        continue;
    return count == 0;
}

size_t ga_files_read_small(const char *path, char *buffer, size_t size) {
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    size_t length = fd < 0 ? 0 : read_up_to(fd, buffer, size - 1);
    buffer[length] = '\0';
    ga_files_close(&fd);
    return length;
}

int ga_files_create(const char *path) {
    return open(path, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
}

bool ga_files_make_folder(const char *path) {
    char prefix[PATH_MAX];
    size_t length = strlen(path);
    if (length >= sizeof prefix) {
        errno = ENAMETOOLONG;
        return false;
    }
    struct stat status;
    for (size_t end = 1; end <= length; end++) {
        if (path[end] != '/' && path[end] != '\0')
            continue;
        snprintf(prefix, sizeof prefix, "%.*s", (int)end, path);
        if (stat(prefix, &status) != 0 && mkdir(prefix, 0777) != 0 && errno != EEXIST)
            return false;
    }
    if (stat(path, &status) != 0)
        return false;
    errno = ENOTDIR;
    return S_ISDIR(status.st_mode);
}

struct ga_fd_path ga_files_path_of(int fd) {
    struct ga_fd_path path;
    snprintf(path.text, sizeof path.text, "/proc/self/fd/%d", fd);
    return path;
}

void ga_files_close(int *fd) {
    int cause = errno;
    if (*fd >= 0)
        close(*fd);
    *fd = -1;
    errno = cause;
}

int ga_files_create_nameless(const char *folder) {
    return access("/proc/self/fd", F_OK) == 0
               ? openat(AT_FDCWD, folder, O_TMPFILE | O_RDWR | O_CLOEXEC, 0600)
               : -1;
}

bool ga_files_link(int fd, const char *path) {
    return linkat(AT_FDCWD, ga_files_path_of(fd).text, AT_FDCWD, path, AT_SYMLINK_FOLLOW) == 0;
}

/* For a filesystem with no hard links either. The empty file keeps others from taking the name. */
static bool reserve_and_rename(const char *from, const char *to) {
    int fd = openat(AT_FDCWD, to, O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, 0600);
    if (fd < 0)
        return false;
    close(fd);
    if (rename(from, to) == 0)
        return true;
    int cause = errno;
    unlink(to);
    errno = cause;
    return false;
}

/* Each way fails on an existing name, so it is safe to go on to the next after any failure. */
bool ga_files_rename_new(const char *from, const char *to) {
    if (renameat2(AT_FDCWD, from, AT_FDCWD, to, RENAME_NOREPLACE) == 0)
        return true;
    if (link(from, to) != 0)
        return reserve_and_rename(from, to);
    unlink(from);
    return true;
}
