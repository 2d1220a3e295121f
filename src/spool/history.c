#include "spool/history.h"

#include "base/files.h"
#include "base/numbers.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define VERSION 2
#define BATCH 64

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

/* The records of an open file, which start at `offset`. */
struct ring {
    int fd;
    size_t offset;
    size_t count;
};

/* Gives how many it read. A process that was killed may have left part of a record, which is no
 * damage. */
static size_t read_rows(struct ring ring, size_t slot, struct ga_collection *rows, size_t count) {
    ssize_t length =
        pread(ring.fd, rows, count * sizeof *rows, (off_t)(ring.offset + slot * sizeof *rows));
    return length > 0 ? (size_t)length / sizeof *rows : 0;
}

static uint64_t time_at(struct ring ring, size_t slot) {
    struct ga_collection row;
    return read_rows(ring, slot, &row, 1) == 1 ? row.time_us : 0;
}

/* The slot after the newest record, where the times fall back. A background collection is stored
 * late, with the time of its start, so this may be off by those that ran beside one. */
static size_t find_end(struct ring ring) {
    uint64_t first_us = time_at(ring, 0);
    size_t low = 1;
    for (size_t high = ring.count; low < high;) {
        size_t middle = (low + high) / 2;
        if (time_at(ring, middle) >= first_us)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static bool add_rows(struct ring ring, size_t slot, size_t count, struct ga_history *history) {
    struct ga_collection rows[BATCH];
    for (size_t got = 1; count > 0 && got > 0; count -= got) {
        got = read_rows(ring, slot, rows, ga_least(ga_least(count, BATCH), ring.count - slot));
        slot = (slot + got) % ring.count;
        for (size_t i = 0; i < got; i++) {
            bool is_blank = rows[i].number == 0 && rows[i].gen == 0;
            if (!is_blank && !ga_array_push(&history->collections, rows[i]))
                return false;
        }
    }
    return true;
}

static bool read_history(int fd, const char *path, size_t most, struct ga_history *history,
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

    struct stat status;
    if (fstat(fd, &status) != 0)
        return ga_fail_errno(error, "cannot read %s", path);
    size_t stored = ga_excess((uint64_t)status.st_size, size) / sizeof(struct ga_collection);
    struct ring ring = {fd, size, ga_least(stored, GA_HISTORY_CAPACITY)};
    size_t count = ga_least(most, ring.count);
    size_t first = ring.count - count;
    if (first > 0 && ring.count == GA_HISTORY_CAPACITY)
        first = (first + find_end(ring)) % ring.count;
    if (!add_rows(ring, first, count, history))
        return ga_fail_memory(error);
    ga_array_sort(&history->collections, compare_rows);
    return true;
}

bool ga_history_read_latest(const char *path, size_t most, struct ga_history *history,
                            struct ga_error *error) {
    int fd = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (fd < 0)
        return ga_fail_errno(error, "cannot open %s", path);
    bool ok = read_history(fd, path, most, history, error);
    ga_files_close(&fd);
    return ok;
}

bool ga_history_read(const char *path, struct ga_history *history, struct ga_error *error) {
    return ga_history_read_latest(path, GA_HISTORY_CAPACITY, history, error);
}

void ga_history_free(struct ga_history *history) {
    ga_array_free(&history->collections);
    *history = (struct ga_history){0};
}
