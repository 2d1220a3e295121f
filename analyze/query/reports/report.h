/* What a dump says about its capture, read from its small tables alone. */
#ifndef GA_QUERY_REPORTS_REPORT_H
#define GA_QUERY_REPORTS_REPORT_H

#include "analysis/finding.h"
#include "analysis/trends/cost.h"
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
    const char *vfs; /* of its source, and so only valid as long as that */
    struct ga_capture_row capture;
    ga_warning_list warnings;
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

/* Whether a threshold took the process's first collection, which promotes all that start-up made.
 */
bool ga_report_is_of_start_up(const struct ga_report *report);

/* Whether it was taken because the censuses confirmed a leak. */
bool ga_report_is_of_leak(const struct ga_report *report);

/* False for a few bytes of a much larger heap, which the runtime keeps in every collection. */
bool ga_report_may_lead_with(const struct ga_report *report, const struct ga_finding *finding);

/* Whether the answer is to be looked for among the retainers rather than the findings. */
bool ga_report_leads_with_retainers(const struct ga_report *report);

/* Whether a retainer is a suspect for the growth that caused the capture: it is not on a stack, and
 * holds a tenth of the heap. The trigger waits for the heap to grow by half, so a smaller one
 * cannot be the main cause. */
bool ga_report_blames_retainer(const struct ga_report *report, const struct ga_finding *retainer);

#endif
