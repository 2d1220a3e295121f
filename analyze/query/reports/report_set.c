#include "query/reports/report_set.h"

#include "analysis/chains/fold.h"
#include "base/text.h"
#include "query/folder.h"
#include "query/open.h"

#include <limits.h>
#include <stdio.h>
#include <unistd.h>

bool ga_report_set_add_unreadable(struct ga_report_set *set, const char *path,
                                  const char *message) {
    struct ga_unreadable unreadable = {ga_names_add(&set->names, path),
                                       ga_names_add(&set->names, message)};
    return unreadable.path != NULL && unreadable.message != NULL &&
           ga_array_push(&set->unreadable, unreadable);
}

bool ga_report_set_add_dump(struct ga_report_set *set, struct ga_source source) {
    struct ga_report report = {0};
    struct ga_error error;
    bool readable = ga_report_read(source, &report, &error);
    if (readable && ga_array_push(&set->reports, report))
        return true;
    ga_report_free(&report);
    return !readable && ga_report_set_add_unreadable(set, source.path, error.text);
}

static bool has_become_dump(const char *spool) {
    char dump[PATH_MAX];
    snprintf(dump, sizeof dump, "%.*s.db", (int)(strlen(spool) - strlen(".spool")), spool);
    return access(dump, F_OK) == 0;
}

static bool is_capture(const char *path) {
    bool named_so = ga_starts_with(strrchr(path, '/'), "/genaware.");
    if (ga_ends_with(path, ".db"))
        return named_so || ga_dump_is_dump(path);
    return named_so && ga_ends_with(path, ".spool") && !has_become_dump(path);
}

bool ga_report_set_add_folder(struct ga_report_set *set, const char *folder) {
    struct ga_folder files = {0};
    struct ga_error error;
    bool ok = ga_folder_list(folder, "*", &files, &error) ||
              ga_report_set_add_unreadable(set, folder, error.text);
    for (size_t i = 0; ok && i < files.paths.count; i++) {
        if (is_capture(files.paths.items[i]))
            ok = ga_report_set_add_dump(set, GA_SOURCE_AT(files.paths.items[i]));
    }
    ga_folder_free(&files);
    return ok;
}

bool ga_report_set_saw_only_start_up(const struct ga_report_set *set, size_t first,
                                     uint64_t collections) {
    for (size_t i = first; i < set->reports.count; i++) {
        if (!ga_report_is_of_start_up(&set->reports.items[i]))
            return false;
    }
    return first < set->reports.count && collections > set->reports.count - first;
}

void ga_report_set_fold(struct ga_report_set *set) {
    for (size_t i = 0; i < set->reports.count; i++)
        ga_fold_conclusions(&set->reports.items[i].conclusions);
}

struct tally {
    ga_ranking *ranking;
    struct ga_names fingerprints;
    struct ga_map index_by_fingerprint;
};

/* `whole` is what the finding has to stand out from. */
static bool count_finding(struct tally *tally, const struct ga_report *report,
                          const struct ga_finding *finding, uint64_t whole) {
    uintptr_t key = (uintptr_t)ga_names_add(&tally->fingerprints, finding->fingerprint);
    if (key == 0)
        return false;
    uint32_t index = ga_map_get(&tally->index_by_fingerprint, key);
    if (index == GA_NONE) {
        index = (uint32_t)tally->ranking->count;
        if (!ga_map_put(&tally->index_by_fingerprint, key, index) ||
            !ga_array_push(tally->ranking,
                           (struct ga_ranked){.largest = finding, .report = report}))
            return false;
    }
    struct ga_ranked *ranked = &tally->ranking->items[index];
    if (finding->bytes > ranked->largest->bytes) {
        ranked->largest = finding;
        ranked->report = report;
    }
    ranked->dumps++;
    ranked->notable_dumps += ga_finding_is_notable(finding, whole);
    ranked->total_bytes += finding->bytes;
    return true;
}

static int compare_ranked(const void *left, const void *right) {
    const struct ga_ranked *a = left;
    const struct ga_ranked *b = right;
    int order = GA_ORDER(ga_finding_is_normal(a->largest), ga_finding_is_normal(b->largest));
    if (order == 0)
        order = GA_ORDER(b->notable_dumps, a->notable_dumps);
    if (order == 0)
        order = GA_ORDER(b->total_bytes, a->total_bytes);
    return order != 0 ? order : strcmp(a->largest->fingerprint, b->largest->fingerprint);
}

static bool rank(struct ga_report_set *set, bool retainers) {
    struct tally tally = {.ranking = retainers ? &set->retainers : &set->findings};
    bool ok = true;
    for (size_t i = 0; ok && i < set->reports.count; i++) {
        const struct ga_report *report = &set->reports.items[i];
        const ga_finding_list *list =
            retainers ? &report->conclusions.retainers : &report->conclusions.findings;
        uint64_t whole = retainers ? report->capture.bytes : report->kept_bytes;
        for (size_t j = 0; ok && j < list->count; j++)
            ok = count_finding(&tally, report, &list->items[j], whole);
    }
    ga_array_sort(tally.ranking, compare_ranked);
    ga_names_free(&tally.fingerprints);
    ga_map_free(&tally.index_by_fingerprint);
    return ok;
}

bool ga_report_set_rank(struct ga_report_set *set) {
    return rank(set, false) && rank(set, true);
}

void ga_report_set_free(struct ga_report_set *set) {
    for (size_t i = 0; i < set->reports.count; i++)
        ga_report_free(&set->reports.items[i]);
    ga_array_free(&set->reports);
    ga_array_free(&set->unreadable);
    ga_array_free(&set->findings);
    ga_array_free(&set->retainers);
    ga_names_free(&set->names);
}
