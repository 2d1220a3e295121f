#include "capture/process.h"

#include "arch/arch.h"
#include "arch/kernel.h"
#include "base/files.h"

#include <dirent.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define LINE_SIZE ((size_t)2 * 1024 * 1024)

uint64_t ga_process_rss(void) {
    char text[128];
    ga_files_read_small("/proc/self/statm", text, sizeof text);
    const char *resident = strchr(text, ' ');
    return resident ? strtoull(resident, NULL, 10) * GA_PAGE_SIZE : GA_UNKNOWN;
}

void ga_process_list(const char *folder, struct ga_pages *pids) {
    int fd = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    _Alignas(struct dirent) char entries[4096];
    bool ok = fd >= 0;
    for (long length; ok && (length = ga_kernel_read_folder(fd, entries, sizeof entries)) > 0;) {
        for (long at = 0; ok && at < length;) {
            const struct dirent *entry = (const struct dirent *)(entries + at);
            pid_t pid = (pid_t)strtol(entry->d_name, NULL, 10);
            ok = pid == 0 || ga_pages_append(pids, &pid, sizeof pid);
            at += entry->d_reclen;
        }
    }
    if (!ok)
        ga_pages_free(pids);
    ga_files_close(&fd);
}

void ga_command_line_read(struct ga_command_line *line) {
    char *text = ga_pages_extend(&line->text, LINE_SIZE);
    line->length = text ? ga_files_read_small("/proc/self/cmdline", text, LINE_SIZE) : 0;
}

const char *ga_command_line_next(const struct ga_command_line *line, const char *argument) {
    const char *text = line->text.bytes;
    size_t offset = argument ? (size_t)(argument - text) + strlen(argument) + 1 : 0;
    return offset < line->length ? text + offset : NULL;
}

bool ga_command_line_contains(const struct ga_command_line *line, const char *text) {
    const char *bytes = line->text.bytes;
    size_t length = strlen(text);
    for (size_t start = 0; start + length <= line->length; start++) {
        size_t i = 0;
        while (i < length && text[i] == (bytes[start + i] ? bytes[start + i] : ' '))
            i++;
        if (i == length)
            return true;
    }
    return false;
}

void ga_command_line_free(struct ga_command_line *line) {
    ga_pages_free(&line->text);
    line->length = 0;
}
