/* The latest collections, in memory. The caller provides the locking. */
#ifndef GA_CAPTURE_HISTORY_LOG_H
#define GA_CAPTURE_HISTORY_LOG_H

#include "spool/history.h"

struct ga_log {
    uint64_t count; /* of all that were added */
    struct ga_collection ring[GA_HISTORY_CAPACITY];
};

static inline void ga_log_add(struct ga_log *log, const struct ga_collection *collection) {
    log->ring[log->count++ % GA_HISTORY_CAPACITY] = *collection;
}

/* The position of the oldest collection that is still there. */
static inline uint64_t ga_log_first(const struct ga_log *log) {
    return log->count > GA_HISTORY_CAPACITY ? log->count - GA_HISTORY_CAPACITY : 0;
}

static inline const struct ga_collection *ga_log_at(const struct ga_log *log, uint64_t position) {
    return &log->ring[position % GA_HISTORY_CAPACITY];
}

#endif
