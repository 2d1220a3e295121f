#include "process/diagnostics.h"

#include "base/clock.h"
#include "base/files.h"
#include "base/reader.h"
#include "base/unicode.h"
#include "process/interrupts.h"

#include <errno.h>
#include <poll.h>
#include <stdio.h>
#include <sys/socket.h>
#include <sys/time.h>
#include <sys/un.h>

/* A message starts with the magic, its whole size, a command set, a command, and two spare bytes.
 */
static const char magic[14] = "DOTNET_IPC_V1";
#define HEADER_SIZE 20
#define PROFILER_COMMANDS 3
#define ATTACH_COMMAND 1

/* How long the runtime may wait for a background collection to end, and we for its answer. */
#define RUNTIME_WAIT_MS 20000
#define ANSWER_WAIT_S 30

/* For a call that blocks only if the process has stopped halfway, or its socket's queue is full. */
#define STALL_WAIT_S 1

static void add_number(struct ga_text *message, uint64_t value, unsigned size) {
    for (unsigned i = 0; i < size; i++)
        ga_text_add_bytes(message, &(char){(char)(value >> 8 * i)}, 1);
}

/* A count of UTF-16 units, and those units, the closing zero among them. */
static void add_string(struct ga_text *message, const char *text) {
    struct ga_text units = {0};
    for (size_t left = strlen(text) + 1; left > 0;) {
        struct ga_character character = ga_unicode_decode(text, left);
        uint32_t code = character.code == GA_NOT_UTF8 ? 0xFFFD : character.code;
        if (code >= 0x10000)
            add_number(&units, 0xD800 + ((code - 0x10000) >> 10), 2);
        add_number(&units, code >= 0x10000 ? 0xDC00 + (code & 0x3FF) : code, 2);
        text += character.length;
        left -= character.length;
    }
    add_number(message, units.bytes.count / 2, 4);
    ga_text_add_bytes(message, ga_text_string(&units), units.bytes.count);
    message->failed |= units.failed;
    ga_text_free(&units);
}

static void build_message(struct ga_text *message, uint32_t class_id, const char *path,
                          const struct ga_text *request) {
    struct ga_text body = {0};
    add_number(&body, RUNTIME_WAIT_MS, 4);
    /* The hook looks at no more of the id than its first part. */
    add_number(&body, class_id, 4);
    add_number(&body, 0x4F297D43, 4);
    add_number(&body, 0x14B9F7D0523A8E9C, 8);
    add_string(&body, path);
    add_number(&body, request->bytes.count, 4);
    ga_text_add_bytes(&body, ga_text_string(request), request->bytes.count);

    ga_text_add_bytes(message, magic, sizeof magic);
    add_number(message, HEADER_SIZE + body.bytes.count, 2);
    add_number(message, PROFILER_COMMANDS, 1);
    add_number(message, ATTACH_COMMAND, 1);
    add_number(message, 0, 2);
    ga_text_add_bytes(message, ga_text_string(&body), body.bytes.count);
    message->failed |= body.failed;
    ga_text_free(&body);
}

static bool connect_to(const struct ga_target *target, int fd, struct ga_error *error) {
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    snprintf(address.sun_path, sizeof address.sun_path, "/proc/self/fd/%d/%s", target->temporary_fd,
             target->socket);
    struct timeval patience = {.tv_sec = STALL_WAIT_S};
    if (fd < 0 || setsockopt(fd, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience) != 0 ||
        setsockopt(fd, SOL_SOCKET, SO_SNDTIMEO, &patience, sizeof patience) != 0 ||
        connect(fd, (struct sockaddr *)&address, sizeof address) != 0) {
        if (errno == EACCES)
            return ga_fail(error,
                           "no permission for the diagnostics socket of process %d; run this as "
                           "user %u, or as root",
                           (int)target->pid, (unsigned)target->uid);
        return ga_fail_errno(error, "cannot connect to the diagnostics socket of process %d",
                             (int)target->pid);
    }
    struct ucred peer;
    socklen_t size = sizeof peer;
    return (getsockopt(fd, SOL_SOCKET, SO_PEERCRED, &peer, &size) == 0 &&
            peer.pid == target->pid) ||
           ga_fail(error,
                   "the diagnostics socket with the name of process %d belongs to another process",
                   (int)target->pid);
}

/* Fails with EINTR or EAGAIN. */
static bool await_answer(int fd) {
    uint64_t deadline_us = ga_clock_us() + (uint64_t)ANSWER_WAIT_S * 1000000;
    while (ga_interrupts_count() == 0 && ga_clock_us() < deadline_us) {
        if (poll(&(struct pollfd){.fd = fd, .events = POLLIN}, 1, GA_INTERRUPTS_POLL_MS) > 0)
            return true;
    }
    errno = ga_interrupts_count() > 0 ? EINTR : EAGAIN;
    return false;
}

static bool exchange(const struct ga_target *target, int fd, const struct ga_text *message,
                     int32_t *status, struct ga_error *error) {
    uint8_t answer[HEADER_SIZE + sizeof *status];
    if (send(fd, message->bytes.items, message->bytes.count, MSG_NOSIGNAL) < 0 ||
        !await_answer(fd) || !ga_files_read(fd, answer, sizeof answer)) {
        if (errno == EINTR)
            return ga_fail(error,
                           "interrupted before process %d answered; it may be stopped or hung",
                           (int)target->pid);
        if (errno == EAGAIN)
            return ga_fail(error, "process %d did not answer in %d s; it may be stopped or hung",
                           (int)target->pid, ANSWER_WAIT_S);
        return ga_fail_errno(error, "process %d did not answer", (int)target->pid);
    }
    struct ga_reader reader = ga_reader_over(answer + HEADER_SIZE, sizeof *status);
    *status = (int32_t)ga_reader_fixed(&reader, sizeof *status);
    return memcmp(answer, magic, sizeof magic) == 0 ||
           ga_fail(error, "process %d answered in an unknown protocol", (int)target->pid);
}

bool ga_diagnostics_attach(const struct ga_target *target, uint32_t class_id, const char *path,
                           const struct ga_text *request, int32_t *status, struct ga_error *error) {
    struct ga_text message = {0};
    build_message(&message, class_id, path, request);
    int fd = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    bool ok = (!message.failed || ga_fail_memory(error)) && connect_to(target, fd, error) &&
              exchange(target, fd, &message, status, error);
    ga_files_close(&fd);
    ga_text_free(&message);
    return ok;
}
