/* The collections of one process, from a history file or a dump. */
#ifndef GA_QUERY_SERIES_TIMELINE_H
#define GA_QUERY_SERIES_TIMELINE_H

#include "analysis/trends/cost.h"
#include "analysis/trends/trend.h"
#include "query/open.h"

struct ga_timeline {
    const char *path;  /* the caller's */
    uint64_t pid;      /* may be GA_UNKNOWN */
    uint64_t captured; /* the number of a dump's own collection; else GA_UNKNOWN */
    uint64_t dropped;  /* earlier collections that the history had no room for */
    bool unfinished;   /* the history of a process that still runs, or was killed */
    ga_series series;  /* in the order of time */
    struct ga_trend trend;
    struct ga_cost cost;
};

/* Tells the kind of file by its content. */
bool ga_timeline_read(struct ga_source source, struct ga_timeline *timeline,
                      struct ga_error *error);

bool ga_timeline_is_captured(const struct ga_timeline *timeline, const struct ga_moment *moment);

/* Captured, or a spike. */
bool ga_timeline_is_marked(const struct ga_timeline *timeline, const struct ga_moment *moment);

void ga_timeline_free(struct ga_timeline *timeline);

#endif
