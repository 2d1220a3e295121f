#include "input/common/file.h"

#include "base/files.h"
#include "input/common/kind.h"
#include "input/formats.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#define CHUNK 65536

static const char *temporary_folder(void) {
    const char *folder = getenv("TMPDIR");
    return folder != NULL && *folder != '\0' ? folder : "/tmp";
}

static bool fail_temporary(struct ga_error *error) {
    return ga_fail(error, "cannot write a temporary file in %s: %s; set TMPDIR to another folder",
                   temporary_folder(), strerror(errno));
}

int ga_input_temporary_file(struct ga_error *error) {
    /* Past `ulimit -f`, a write must fail with a message instead of ending the program. */
    signal(SIGXFSZ, SIG_IGN);
    int fd = ga_files_create_nameless(temporary_folder());
    if (fd >= 0)
        return fd;
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/.genaware.XXXXXX", temporary_folder());
    fd = mkostemp(path, O_CLOEXEC);
    if (fd < 0)
        fail_temporary(error);
    else
        unlink(path);
    return fd;
}

static bool map(int fd, struct ga_input_file *file, struct ga_error *error) {
    struct stat status;
    if (fstat(fd, &status) != 0)
        return ga_fail_errno(error, "cannot read %s", file->path);
    if (status.st_size == 0)
        return true;
    void *bytes = mmap(NULL, (size_t)status.st_size, PROT_READ, MAP_PRIVATE, fd, 0);
    if (bytes == MAP_FAILED)
        return ga_fail_errno(error, "cannot read %s", file->path);
    file->bytes = bytes;
    file->length = (size_t)status.st_size;
    return true;
}

static bool check_stream(gzFile stream, struct ga_input_file *file, struct ga_error *error) {
    int status;
    gzerror(stream, &status);
    /* What could be unpacked of a truncated file is then a truncated trace, and is read as one. */
    if (status == Z_BUF_ERROR && gztell(stream) == 0)
        return ga_fail(error, "%s is a truncated gzip file: it ends at byte %lld; copy it again",
                       file->path, (long long)gzoffset(stream));
    if (status == Z_ERRNO)
        return ga_fail_errno(error, "cannot read %s", file->path);
    if (status == Z_MEM_ERROR)
        return ga_fail_memory(error);
    return status == Z_OK || status == Z_BUF_ERROR ||
           ga_fail(error,
                   "%s is a damaged gzip file: it unpacks wrongly after byte %lld; copy it again",
                   file->path, (long long)gztell(stream));
}

static bool copy(gzFile stream, int to, struct ga_input_file *file, struct ga_error *error) {
    uint8_t chunk[CHUNK];
    int length;
    for (bool first = true; (length = gzread(stream, chunk, sizeof chunk)) > 0; first = false) {
        if (!ga_files_write(to, chunk, (size_t)length))
            return fail_temporary(error);
        if (first && ga_input_format_of(chunk, (size_t)length) == NULL)
            return true;
    }
    return check_stream(stream, file, error);
}

/* zlib passes on what is not compressed as it is. */
static bool map_stream(int fd, struct ga_input_file *file, struct ga_error *error) {
    int own = fcntl(fd, F_DUPFD_CLOEXEC, 0);
    gzFile stream = own < 0 ? NULL : gzdopen(own, "rb");
    if (stream == NULL) {
        ga_files_close(&own);
        return ga_fail_errno(error, "cannot read %s", file->path);
    }
    int to = ga_input_temporary_file(error);
    bool ok = to >= 0 && copy(stream, to, file, error) && map(to, file, error);
    ga_files_close(&to);
    gzclose(stream);
    return ok;
}

static bool load(int fd, bool is_stdin, struct ga_input_file *file, struct ga_error *error) {
    struct stat status;
    if (fstat(fd, &status) != 0)
        return ga_fail_errno(error, "cannot read %s", file->path);
    if (S_ISDIR(status.st_mode))
        return ga_fail(error, "%s is a folder: name one file in it", file->path);
    if (S_ISREG(status.st_mode)) {
        uint8_t start[2];
        bool packed = pread(fd, start, sizeof start, 0) == sizeof start &&
                      memcmp(start, GA_GZIP_MAGIC, sizeof start) == 0;
        return packed ? map_stream(fd, file, error) : map(fd, file, error);
    }
    if (!S_ISFIFO(status.st_mode) && !S_ISSOCK(status.st_mode))
        return ga_fail(error, "%s is a terminal or a device, not a regular file or a pipe",
                       file->path);
    if (!is_stdin && fcntl(fd, F_SETFL, 0) != 0)
        return ga_fail_errno(error, "cannot read %s", file->path);
    return map_stream(fd, file, error) &&
           (is_stdin || file->length > 0 ||
            ga_fail(error, "%s is not a regular file, but a pipe that is empty", file->path));
}

bool ga_input_file_open(const char *path, struct ga_input_file *file, struct ga_error *error) {
    if (strcmp(path, "-") == 0) {
        *file = (struct ga_input_file){.path = "the standard input"};
        return load(STDIN_FILENO, true, file, error);
    }
    *file = (struct ga_input_file){.path = path};
    /* Without O_NONBLOCK, a named pipe that nothing writes to would never open. */
    int fd = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (fd < 0)
        return ga_fail_errno(error, "cannot open %s", path);
    bool ok = load(fd, false, file, error);
    ga_files_close(&fd);
    return ok;
}

bool ga_input_file_adopt(int fd, const char *name, struct ga_input_file *file,
                         struct ga_error *error) {
    *file = (struct ga_input_file){.path = name};
    return map(fd, file, error);
}

void ga_input_file_close(struct ga_input_file *file) {
    if (file->bytes != NULL)
        munmap((void *)file->bytes, file->length);
    *file = (struct ga_input_file){0};
}
