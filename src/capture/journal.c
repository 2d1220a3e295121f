#include "capture/journal.h"

#include "base/files.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

#define LINE_MAX_BYTES (PATH_MAX + 1024)
#define READER_WAIT_MS 100
#define RESERVED_BYTES 65536

/* This may run in the pause, on the application's own thread. So a pipe that nobody reads loses the
 * message, and the signal for a closed pipe or for a file past its limit is never delivered. */
static bool write_harmlessly(int fd, const char *bytes, size_t length) {
    if (poll(&(struct pollfd){.fd = fd, .events = POLLOUT}, 1, READER_WAIT_MS) == 0)
        return false;
    sigset_t signals;
    sigset_t before;
    sigemptyset(&signals);
    sigaddset(&signals, SIGPIPE);
    sigaddset(&signals, SIGXFSZ);
    pthread_sigmask(SIG_BLOCK, &signals, &before);
    bool written = ga_files_write(fd, bytes, length);
    if (!written && (errno == EPIPE || errno == EFBIG))
        sigtimedwait(&signals, NULL, &(struct timespec){0});
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return written;
}

/* On a tmpfs, even a reservation past `ulimit -f` sends a signal. */
bool ga_journal_reserve(int fd) {
    sighandler_t handler = signal(SIGXFSZ, SIG_IGN);
    bool is_full = fallocate(fd, FALLOC_FL_KEEP_SIZE, 0, RESERVED_BYTES) != 0 &&
                   (errno == ENOSPC || errno == EDQUOT);
    signal(SIGXFSZ, handler);
    return !is_full;
}

static int open_journal(const struct ga_journal *journal) {
    if (journal->path == NULL)
        return -1;
    return open(journal->path, O_RDWR | O_APPEND | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
}

bool ga_journal_add(const struct ga_journal *journal, enum ga_journal_event event,
                    const char *text) {
    int fd = open_journal(journal);
    if (fd < 0)
        return false;
    char entry[LINE_MAX_BYTES];
    snprintf(entry, sizeof entry, "%c%" PRIu64 " %s", event, journal->pid, text);
    bool written = write_harmlessly(fd, entry, strlen(entry) + 1);
    close(fd);
    return written;
}

void ga_journal_say(const char *format, ...) {
    char line[LINE_MAX_BYTES] = "genaware: ";
    size_t length = strlen(line);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line + length, sizeof line - length, format, arguments);
    va_end(arguments);
    /* Paths and values are the user's, and must neither break the line nor drive a terminal. */
    for (; line[length] != '\0'; length++) {
        if ((unsigned char)line[length] < ' ' || line[length] == 0x7F)
            line[length] = '?';
    }
    line[length] = '\n';
    write_harmlessly(STDERR_FILENO, line, length + 1);
}

void ga_journal_problem(const struct ga_journal *journal, const char *format, ...) {
    char text[LINE_MAX_BYTES];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    if (!journal->silent)
        ga_journal_say("%s", text);
    ga_journal_add(journal, GA_JOURNAL_PROBLEM, text);
}

int ga_journal_hold(const struct ga_journal *journal) {
    int fd = open_journal(journal);
    if (fd >= 0 && flock(fd, LOCK_SH | LOCK_NB) != 0)
        ga_files_close(&fd);
    return fd;
}

bool ga_journal_next(const char *bytes, size_t length, size_t *position,
                     struct ga_journal_entry *entry) {
    while (*position < length) {
        const char *start = bytes + *position;
        const char *end = memchr(start, '\0', length - *position);
        if (end == NULL)
            return false;
        *position = (size_t)(end + 1 - bytes);
        if (end == start)
            continue;
        char *rest;
        uint64_t pid = strtoull(start + 1, &rest, 10);
        if (*rest == ' ') {
            *entry = (struct ga_journal_entry){(enum ga_journal_event)start[0], pid, rest + 1};
            return true;
        }
    }
    return false;
}
