#include "capture/mappings.h"

#include "base/files.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static bool read_text(struct ga_pages *text) {
    int fd = open("/proc/self/maps", O_RDONLY | O_CLOEXEC);
    char chunk[4096];
    ssize_t length = -1;
    while (fd >= 0 && (length = read(fd, chunk, sizeof chunk)) > 0 &&
           ga_pages_append(text, chunk, (size_t)length))
        continue;
    ga_files_close(&fd);
    return length == 0 && ga_pages_append(text, "", 1);
}

static char *next_column(char *text) {
    text += strcspn(text, " ");
    return text + strspn(text, " ");
}

/* A line is: start-end permissions offset device inode name. */
bool ga_mappings_read(struct ga_mappings *mappings) {
    if (!read_text(&mappings->text))
        return false;
    for (char *line = mappings->text.bytes, *end; (end = strchr(line, '\n')) != NULL;
         line = end + 1) {
        *end = '\0';
        struct ga_mapping mapping = {.start = strtoull(line, &line, 16)};
        mapping.end = strtoull(line + 1, &line, 16);
        char *permissions = next_column(line);
        mapping.permissions = permissions;
        mapping.offset = strtoull(next_column(permissions), &line, 16);
        mapping.inode = strtoull(next_column(next_column(line)), &line, 10);
        mapping.name = next_column(line);
        if (!ga_pages_append(&mappings->list, &mapping, sizeof mapping))
            return false;
    }
    return true;
}

void ga_mappings_free(struct ga_mappings *mappings) {
    ga_pages_free(&mappings->list);
    ga_pages_free(&mappings->text);
}
