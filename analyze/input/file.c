#include "input/file.h"

#include "base/files.h"

#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>

static bool map(int fd, struct ga_input_file *file, struct ga_error *error) {
    struct stat status;
    if (fstat(fd, &status) != 0)
        return ga_fail_errno(error, "cannot read %s", file->path);
    if (!S_ISREG(status.st_mode))
        return ga_fail(error, "%s is %s, not a file", file->path,
                       S_ISDIR(status.st_mode) ? "a folder" : "a pipe or a device");
    if (status.st_size == 0)
        return ga_fail(error, "%s is empty", file->path);
    void *bytes = mmap(NULL, (size_t)status.st_size, PROT_READ, MAP_PRIVATE, fd, 0);
    if (bytes == MAP_FAILED)
        return ga_fail_errno(error, "cannot read %s", file->path);
    file->bytes = bytes;
    file->length = (size_t)status.st_size;
    return true;
}

bool ga_input_file_open(const char *path, struct ga_input_file *file, struct ga_error *error) {
    *file = (struct ga_input_file){.path = path};
    int fd = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (fd < 0)
        return ga_fail_errno(error, "cannot open %s", path);
    bool ok = map(fd, file, error);
    ga_files_close(&fd);
    return ok;
}

bool ga_input_file_starts_with(const struct ga_input_file *file, const char *magic) {
    return file->length >= strlen(magic) && memcmp(file->bytes, magic, strlen(magic)) == 0;
}

void ga_input_file_close(struct ga_input_file *file) {
    if (file->bytes != NULL)
        munmap((void *)file->bytes, file->length);
    *file = (struct ga_input_file){0};
}
