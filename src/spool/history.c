#include "spool/history.h"

#include "base/files.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <string.h>
#include <unistd.h>

#define VERSION 2

/* Both sizes are stored, so that either struct can grow at its end. */
struct header {
    char magic[8];
    uint32_t version;
    uint16_t header_size;
    uint16_t collection_size;
    struct ga_summary summary;
};

bool ga_history_write_summary(int fd, const struct ga_summary *summary) {
    struct header header = {.version = VERSION,
                            .header_size = sizeof header,
                            .collection_size = sizeof(struct ga_collection),
                            .summary = *summary};
    memcpy(header.magic, GA_HISTORY_MAGIC, sizeof header.magic);
    return ga_files_write_at(fd, &header, sizeof header, 0);
}

bool ga_history_write_collections(int fd, uint64_t position,
                                  const struct ga_collection *collections, size_t count) {
    while (count > 0) {
        size_t slot = position % GA_HISTORY_CAPACITY;
        size_t run = count < GA_HISTORY_CAPACITY - slot ? count : GA_HISTORY_CAPACITY - slot;
        if (!ga_files_write_at(fd, collections, run * sizeof *collections,
                               sizeof(struct header) + slot * sizeof *collections))
            return false;
        position += run;
        collections += run;
        count -= run;
    }
    return true;
}

static int compare_rows(const void *first, const void *second) {
    const struct ga_collection *a = first;
    const struct ga_collection *b = second;
    return a->number != b->number ? GA_ORDER(a->number, b->number)
                                  : GA_ORDER(a->time_us, b->time_us);
}

static bool read_history(int fd, const char *path, struct ga_history *history,
                         struct ga_error *error) {
    struct header header = {0};
    size_t size = offsetof(struct header, summary.censuses_due);
    bool whole = ga_files_read(fd, &header, size);
    if (whole && header.version > 1) {
        whole = ga_files_read(fd, (char *)&header + size, sizeof header - size);
        size = sizeof header;
    }
    if (!whole && errno != EPIPE)
        return ga_fail_errno(error, "cannot read %s", path);
    if (!whole && lseek(fd, 0, SEEK_END) == 0)
        return ga_fail(error, "%s is empty: its disk was full, or its process died as it started",
                       path);
    if (memcmp(header.magic, GA_HISTORY_MAGIC, sizeof header.magic) != 0)
        return ga_fail(error, "%s is not a genaware history", path);
    if (header.version > VERSION)
        return ga_fail(error,
                       "%s has format %" PRIu32 ", from a newer genaware; upgrade to read it", path,
                       header.version);
    if (!whole || header.header_size != size ||
        header.collection_size != sizeof(struct ga_collection))
        return ga_fail(error, "%s is truncated or damaged in its header", path);
    history->summary = header.summary;

    /* A process that was killed may have left part of a record, which is no damage. */
    struct ga_collection collection;
    for (size_t i = 0; i < GA_HISTORY_CAPACITY && ga_files_read(fd, &collection, sizeof collection);
         i++) {
        bool is_blank = collection.number == 0 && collection.gen == 0;
        if (!is_blank && !ga_array_push(&history->collections, collection))
            return ga_fail_memory(error);
    }
    ga_array_sort(&history->collections, compare_rows);
    return true;
}

bool ga_history_read(const char *path, struct ga_history *history, struct ga_error *error) {
    int fd = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (fd < 0)
        return ga_fail_errno(error, "cannot open %s", path);
    bool ok = read_history(fd, path, history, error);
    ga_files_close(&fd);
    return ok;
}

void ga_history_free(struct ga_history *history) {
    ga_array_free(&history->collections);
    *history = (struct ga_history){0};
}
