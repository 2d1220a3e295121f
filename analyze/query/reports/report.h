/* What a dump says about its capture, read from its small tables alone. */
#ifndef GA_QUERY_REPORTS_REPORT_H
#define GA_QUERY_REPORTS_REPORT_H

#include "analysis/finding.h"
#include "analysis/trends/cost.h"
#include "query/objects/values.h"
#include "query/open.h"
#include "query/profile.h"

/* The row of the capture table. A number may be GA_UNKNOWN, and a string NULL. */
struct ga_capture_row {
    uint64_t pid;
    const char *runtime;
    uint64_t collection;
    uint64_t gen;
    uint64_t objects;
    uint64_t bytes;
    uint64_t promoted_bytes;
    uint64_t pause_us;
    uint64_t capture_us;
    uint64_t live_bytes;
    uint64_t refs;
    const char *gc_mode;
    const char *command;
    const char *time;
    const char *trigger_kind;
    const char *trigger_text;
};

struct ga_report {
    const char *path;
    const char *vfs; /* of its source; it opens only as long as that */
    struct ga_capture_row capture;
    ga_warning_list warnings;
    ga_account_list accounts;
    ga_quoted_strings duplicates; /* only where a command asks for values */
    struct ga_cost cost;
    struct ga_sampling sampling;       /* with a pool of its own */
    struct ga_conclusions conclusions; /* its pool holds every string here */
    uint64_t survivor_bytes;           /* the sum of the findings */
    uint64_t kept_bytes;               /* the same, without those of kind `stack` */
};

static inline struct ga_source ga_report_source(const struct ga_report *report) {
    return (struct ga_source){.path = report->path, .vfs = report->vfs};
}

bool ga_report_read(struct ga_source source, struct ga_report *report, struct ga_error *error);
void ga_report_free(struct ga_report *report);

/* That part alone. The texts go to `names`. */
bool ga_report_read_warnings(const struct ga_dump *dump, struct ga_names *names,
                             ga_warning_list *warnings, struct ga_error *error);

/* Whether it was imported from a file that does not tell what any collection kept. */
bool ga_report_is_only_a_heap(const struct ga_report *report);

bool ga_report_has_trigger(const struct ga_report *report, enum ga_trigger_kind kind);

#endif
