/* What some files and folders say of each process over time: its censuses, and its history. */
#ifndef GA_QUERY_SERIES_PROCESSES_H
#define GA_QUERY_SERIES_PROCESSES_H

#include "analysis/summaries/census.h"
#include "analysis/trends/growth.h"
#include "query/open.h"
#include "query/reports/report_set.h"

struct ga_process {
    struct ga_census_list list;   /* it may have no census */
    const char *leak_dump;        /* of list.leak_collection, or NULL */
    bool is_unread;               /* so that it has only list.path; see `defers_reading` */
    struct ga_unreadable problem; /* if reading it has failed since */

    /* From its history. Without one, `collections` is GA_UNKNOWN and the rest is zero. */
    uint64_t collections;
    uint64_t last_collection_us;
    uint64_t censuses_due;
    uint64_t started_ms; /* Unix time */
    bool has_exited;     /* in order */
    /* Only where there is no census. It counts the garbage, so it is a hint and no verdict. */
    struct ga_growth heap_growth;
};

struct ga_processes {
    /* Set by a caller that looks at no process before ga_leaks_judge. The files of censuses in a
     * folder are then read there, one by one, as all of them may not fit in memory. */
    bool defers_reading;
    GA_ARRAY(struct ga_process) all;
    GA_ARRAY(struct ga_unreadable) unreadable;
    struct ga_names names;
};

/* Adds a folder, a file of censuses, a history or a dump. The dumps of one process stand in for its
 * censuses; in a folder, only where it has none. False only when memory runs out: what cannot be
 * read is added to `unreadable`. */
bool ga_processes_add(struct ga_processes *processes, struct ga_source source);

/* The same for only the files of censuses in a folder. */
bool ga_processes_add_census_files(struct ga_processes *processes, const char *folder);

/* The same for the censuses that belong with a history or a dump, if there are any. */
bool ga_processes_add_censuses_of(struct ga_processes *processes, const char *path);

/* Whether a path is that of a file of censuses, by its name or its content. */
bool ga_processes_is_census_file(const char *path);

/* Reads a process that `is_unread`, on any thread, and may set its `problem`. The second then moves
 * those with a problem to `unreadable`. Each is false only when memory runs out. */
bool ga_process_read(struct ga_process *process);
bool ga_processes_drop_unreadable(struct ga_processes *processes);

void ga_processes_free(struct ga_processes *processes);

#endif
