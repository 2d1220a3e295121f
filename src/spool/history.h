/* The file genaware.<pid>.history: a process's latest collections, and a summary of all of them.
 * capture/history/summary.h puts a summary into words.
 *
 * Numbers are little-endian. After the magic come the version, 2, in four bytes; the size of the
 * header and of a record, in two bytes each; and struct ga_summary, which ends the header. Up to
 * GA_HISTORY_CAPACITY of struct ga_collection follow as a ring, in which a new one replaces the
 * oldest. A process that was killed may leave part of one at the end, which a reader ignores.
 *
 * The hook renews the file's time every second, which shows that the process is alive. */
#ifndef GA_SPOOL_HISTORY_H
#define GA_SPOOL_HISTORY_H

#include "base/array.h"
#include "base/error.h"
#include "spool/facts.h"

#define GA_HISTORY_MAGIC "GAHISTO\n"
#define GA_HISTORY_CAPACITY 16384

/* The figures that thresholds are compared with. */
struct ga_peak {
    uint64_t promoted_bytes;
    uint64_t kept_bytes;
    uint64_t pause_us;
    uint64_t heap_bytes;
};

struct ga_summary {
    uint64_t pid;
    uint64_t unix_time_ms; /* when the hook was loaded */
    uint64_t collections;
    /* The collections that could have been captured: blocking, of the right generation, and past
     * GENAWARE_AFTER and the automatic trigger's warm-up. With none, the trigger had no chance. */
    uint64_t eligible;
    uint64_t triggered;     /* how often the trigger fired, whether or not a dump came of it */
    uint64_t exited;        /* 1 after an orderly exit; else the last 100 ms may be missing */
    struct ga_peak largest; /* each figure's largest in an eligible collection, or in any if none */
    struct ga_peak closest; /* the one such collection that came closest to all thresholds */
    uint64_t censuses_due;  /* whether or not they were taken; 0 in version 1 */
};

struct ga_history {
    struct ga_summary summary;
    GA_ARRAY(struct ga_collection) collections; /* with the readings, by number and time */
};

/* Writing; on failure errno says why. `position` counts the collections written before. */
bool ga_history_write_summary(int fd, const struct ga_summary *summary);
bool ga_history_write_collections(int fd, uint64_t position,
                                  const struct ga_collection *collections, size_t count);

bool ga_history_read(const char *path, struct ga_history *history, struct ga_error *error);

/* The same with only so many records, from about the end. */
bool ga_history_read_latest(const char *path, size_t most, struct ga_history *history,
                            struct ga_error *error);

void ga_history_free(struct ga_history *history);

#endif
