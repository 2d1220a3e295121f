/* The reports of many dumps, and their findings as one ranked list. */
#ifndef GA_QUERY_REPORTS_REPORT_SET_H
#define GA_QUERY_REPORTS_REPORT_SET_H

#include "query/open.h"
#include "query/reports/report.h"

/* The findings, or retainers, that have one fingerprint. */
struct ga_ranked {
    const struct ga_finding *largest;
    const struct ga_report *report; /* that `largest` is in */
    uint64_t dumps;
    /* Those in which it is notable. The runtime keeps a few bytes in every collection, and that
     * must not pass for a leak that recurs. */
    uint64_t notable_dumps;
    uint64_t total_bytes;
    bool stands_out;
};

typedef GA_ARRAY(struct ga_ranked) ga_ranking;

struct ga_unreadable {
    const char *path;
    const char *message; /* names the path */
};

struct ga_report_set {
    GA_ARRAY(struct ga_report) reports;
    GA_ARRAY(struct ga_unreadable) unreadable;
    ga_ranking findings; /* verdict/ranking.h fills this and the next two */
    ga_ranking retainers;
    bool retainers_lead;
    struct ga_names names;
};

/* Each is false only when memory runs out: a dump that cannot be read is added to `unreadable`.
 * In a folder, the dumps are the files genaware.*.db and any other *.db that is one; a spool
 * without its dump counts as unreadable. */
bool ga_report_set_add_dump(struct ga_report_set *set, struct ga_source source);
bool ga_report_set_add_folder(struct ga_report_set *set, const char *folder);
bool ga_report_set_add_unreadable(struct ga_report_set *set, const char *path, const char *message);

/* Folds every chain; see ga_fold_chain. */
void ga_report_set_fold(struct ga_report_set *set);

void ga_report_set_free(struct ga_report_set *set);

#endif
