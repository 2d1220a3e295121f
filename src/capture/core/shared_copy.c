#include "capture/core/shared_copy.h"

#include "base/files.h"
#include "base/text.h"
#include "capture/mappings.h"

#include <fcntl.h>
#include <unistd.h>

/* The copy is a series of these, each followed by its bytes. */
struct range {
    uint64_t start;
    uint64_t end;
};

static bool is_wanted(const struct ga_mapping *mapping) {
    return mapping->permissions[0] == 'r' && mapping->permissions[3] == 's' &&
           ga_starts_with(mapping->name, "/memfd:");
}

/* Through the kernel, because another thread may unmap it meanwhile. It is then left out. */
static bool add_range(struct ga_pages *copy, int memory_fd, struct range range) {
    size_t before = copy->length;
    size_t size = range.end - range.start;
    struct range *added = ga_pages_extend(copy, sizeof range + size);
    if (added == NULL)
        return false;
    *added = range;
    if (pread(memory_fd, added + 1, size, (off_t)range.start) != (ssize_t)size)
        ga_pages_truncate(copy, before);
    return true;
}

bool ga_shared_copy_take(struct ga_pages *copy, uint64_t limit) {
    struct ga_mappings mappings = {0};
    int memory_fd = open("/proc/self/mem", O_RDONLY | O_CLOEXEC);
    bool readable = memory_fd >= 0 && ga_mappings_read(&mappings);
    bool whole = readable;
    const struct ga_mapping *list = mappings.list.bytes;
    for (size_t i = 0; readable && i < GA_PAGES_COUNT(&mappings.list, *list); i++) {
        if (is_wanted(&list[i]))
            whole &= copy->length + (list[i].end - list[i].start) <= limit &&
                     add_range(copy, memory_fd, (struct range){list[i].start, list[i].end});
    }
    ga_files_close(&memory_fd);
    ga_mappings_free(&mappings);
    return whole;
}

void ga_shared_copy_apply(const struct ga_pages *copy, uint64_t address, void *bytes, size_t size) {
    for (size_t position = 0; position < copy->length;) {
        const struct range *range = (const struct range *)((const char *)copy->bytes + position);
        uint64_t start = range->start > address ? range->start : address;
        uint64_t end = range->end < address + size ? range->end : address + size;
        if (start < end)
            memcpy((char *)bytes + (start - address),
                   (const char *)(range + 1) + (start - range->start), end - start);
        position += sizeof *range + (range->end - range->start);
    }
}
