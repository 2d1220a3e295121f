#include "capture/mappings.h"

#include "arch/arch.h"
#include "base/files.h"
#include "base/numbers.h"
#include "base/text.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <unistd.h>

#define PAGES_AT_ONCE 512

/* A seccomp filter may kill a process for calling mincore, and systemd's @system-service does. So
 * under any filter, this file is asked instead. */
static int pagemap = -1;

static bool read_text(const char *path, struct ga_pages *text) {
    int fd = open(path, O_RDONLY | O_CLOEXEC);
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

/* A line is: start-end permissions offset device inode name. Lines with its figures may follow. */
static bool read_list(const char *path, struct ga_mappings *mappings) {
    if (!read_text(path, &mappings->text))
        return false;
    for (char *line = mappings->text.bytes, *end; (end = strchr(line, '\n')) != NULL;
         line = end + 1) {
        *end = '\0';
        size_t count = GA_PAGES_COUNT(&mappings->list, struct ga_mapping);
        if (count > 0 && ga_starts_with(line, "Anonymous:"))
            ((struct ga_mapping *)mappings->list.bytes)[count - 1].anonymous =
                1024 * strtoull(next_column(line), NULL, 10);
        if (*line >= 'A' && *line <= 'Z')
            continue;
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

bool ga_mappings_read(struct ga_mappings *mappings) {
    return read_list("/proc/self/maps", mappings);
}

bool ga_mappings_measure(struct ga_mappings *mappings) {
    if (pagemap < 0 && prctl(PR_GET_SECCOMP) > 0)
        pagemap = open("/proc/self/pagemap", O_RDONLY | O_CLOEXEC);
    return read_list("/proc/self/smaps", mappings);
}

static int compare_address(const void *key, const void *item) {
    uint64_t address = *(const uint64_t *)key;
    const struct ga_mapping *mapping = item;
    return address < mapping->start ? -1 : address >= mapping->end;
}

const struct ga_mapping *ga_mappings_find(const struct ga_mappings *mappings, uint64_t address) {
    size_t count = GA_PAGES_COUNT(&mappings->list, struct ga_mapping);
    return count ? bsearch(&address, mappings->list.bytes, count, sizeof(struct ga_mapping),
                           compare_address)
                 : NULL;
}

/* Sets the low bit of a byte for each page that is resident. */
static bool ask_kernel(uint64_t start, uint64_t length, unsigned char pages[PAGES_AT_ONCE]) {
    if (pagemap < 0)
        return mincore((void *)start, length, pages) == 0;
    uint64_t entries[PAGES_AT_ONCE];
    size_t count = (length + GA_PAGE_SIZE - 1) / GA_PAGE_SIZE;
    if (pread(pagemap, entries, count * sizeof *entries,
              (off_t)(start / GA_PAGE_SIZE * sizeof *entries)) !=
        (ssize_t)(count * sizeof *entries))
        return false;
    for (size_t i = 0; i < count; i++)
        pages[i] = (unsigned char)(entries[i] >> 63);
    return true;
}

uint64_t ga_mappings_resident(uint64_t start, uint64_t length) {
    unsigned char pages[PAGES_AT_ONCE] = {0};
    uint64_t end = start + length;
    uint64_t bytes = 0;
    for (uint64_t page = start & ~(GA_PAGE_SIZE - 1); page < end;) {
        if (!ask_kernel(page, ga_least(end - page, sizeof pages * GA_PAGE_SIZE), pages))
            break;
        for (size_t i = 0; i < sizeof pages && page < end; i++, page += GA_PAGE_SIZE)
            bytes += pages[i] & 1
                         ? ga_least(end, page + GA_PAGE_SIZE) - (page < start ? start : page)
                         : 0;
    }
    return bytes;
}

uint64_t ga_mappings_resident_shared(const struct ga_mapping *mapping) {
    uint64_t size = mapping->end - mapping->start;
    return pagemap < 0 ? ga_mappings_resident(mapping->start, size) : size;
}

void ga_mappings_free(struct ga_mappings *mappings) {
    ga_pages_free(&mappings->list);
    ga_pages_free(&mappings->text);
}
