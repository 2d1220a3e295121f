#include "dump/gate.h"

#include "base/text.h"
#include "base/units.h"
#include "dump/folder.h"
#include "spool/history.h"

#include <string.h>

static bool add_history(const char *path, struct ga_summary *total, struct ga_error *error) {
    struct ga_history history = {0};
    bool ok = ga_history_read(path, &history, error);
    total->collections += history.summary.collections;
    total->eligible += history.summary.eligible;
    total->triggered += history.summary.triggered;
    ga_history_free(&history);
    return ok;
}

/* A capture that left no dump may have been the one with the leak. And no dump at all is good news
 * only if the trigger had its chance and let it go. */
static bool check_histories(struct ga_gate *gate, const char *folder, size_t dumps,
                            struct ga_error *error) {
    struct ga_folder histories = {0};
    struct ga_summary total = {0};
    bool ok = ga_folder_list(folder, "genaware.*.history", &histories, error);
    size_t count = histories.paths.count;
    for (size_t i = 0; ok && i < count; i++)
        ok = add_history(histories.paths.items[i], &total, error);
    ga_folder_free(&histories);
    if (!ok)
        return false;
    if (total.triggered > dumps)
        return ga_fail(
            error,
            "the trigger fired, but %s lacks %s of the dumps: a capture failed, is still "
            "being written, or was removed",
            folder, ga_units_count(total.triggered - dumps).text);
    if (ga_fleet_saw_only_start_up(&gate->fleet, gate->fleet.reports.count - dumps,
                                   total.collections))
        return ga_fail(error,
                       "%s has a dump only of the first of %s collections, so start-up may have "
                       "hidden a leak: run again with --after 10",
                       folder, ga_units_count(total.collections).text);
    if (dumps > 0)
        return true;
    if (count == 0)
        return ga_fail(error,
                       "%s has no dump and no history, so nothing shows that the hook saw a "
                       "collection: run the program with 'genaware run --out' and this folder",
                       folder);
    if (total.eligible == 0)
        return ga_fail(error,
                       "%s has no dump, but the trigger had no chance in the %s collections that "
                       "it saw: run for longer, or set a threshold with --kept",
                       folder, ga_units_count(total.collections).text);
    gate->quiet_collections += total.collections;
    return true;
}

bool ga_gate_add(struct ga_gate *gate, const char *path) {
    struct ga_fleet *fleet = &gate->fleet;
    if (!ga_folder_exists(path))
        return ga_fleet_add_dump(fleet, path);
    size_t reports = fleet->reports.count;
    size_t unreadable = fleet->unreadable.count;
    if (!ga_fleet_add_folder(fleet, path))
        return false;
    struct ga_error error;
    return fleet->unreadable.count > unreadable ||
           check_histories(gate, path, fleet->reports.count - reports, &error) ||
           ga_fleet_add_unreadable(fleet, path, error.text);
}

static bool weigh(struct ga_gate *gate, struct ga_excess excess) {
    const struct ga_finding *finding = excess.finding;
    if (finding->bytes > gate->largest_bytes)
        gate->largest_bytes = finding->bytes;
    if (finding->bytes <= gate->max_bytes)
        return true;
    for (size_t i = 0; i < gate->excesses.count; i++) {
        struct ga_excess *known = &gate->excesses.items[i];
        if (known->is_retainer == excess.is_retainer &&
            strcmp(known->finding->fingerprint, finding->fingerprint) == 0) {
            if (finding->bytes > known->finding->bytes)
                *known = excess;
            return true;
        }
    }
    return ga_array_push(&gate->excesses, excess);
}

static int compare_excesses(const void *left, const void *right) {
    const struct ga_finding *a = ((const struct ga_excess *)left)->finding;
    const struct ga_finding *b = ((const struct ga_excess *)right)->finding;
    int order = GA_ORDER(b->bytes, a->bytes);
    return order != 0 ? order : strcmp(a->fingerprint, b->fingerprint);
}

/* A file that could not have shown a leak must not pass for one that shows none. */
static bool doubt(struct ga_fleet *fleet, const struct ga_report *report) {
    struct ga_error error = {{0}};
    if (ga_report_is_only_a_heap(report))
        ga_error_set(&error,
                     "%s does not tell what a collection kept, so it has no findings to check: "
                     "compare it with an earlier heap by 'genaware diff'",
                     report->path);
    for (size_t i = report->warnings.count; i-- > 0;) {
        if (ga_starts_with(report->warnings.items[i], GA_LOSS))
            ga_error_set(&error, "%s: %s", report->path, report->warnings.items[i]);
    }
    return error.text[0] == '\0' || ga_fleet_add_unreadable(fleet, report->path, error.text);
}

bool ga_gate_judge(struct ga_gate *gate) {
    bool ok = true;
    for (size_t i = 0; ok && i < gate->fleet.reports.count; i++) {
        const struct ga_report *report = &gate->fleet.reports.items[i];
        const ga_finding_list *findings = &report->conclusions.findings;
        const ga_finding_list *retainers = &report->conclusions.retainers;
        ok = doubt(&gate->fleet, report);
        for (size_t j = 0; ok && j < findings->count; j++) {
            if (findings->items[j].kind != GA_FINDING_STACK)
                ok = weigh(gate, (struct ga_excess){&findings->items[j], report, false});
        }
        for (size_t j = 0; ok && j < retainers->count; j++) {
            if (ga_report_blames_retainer(report, &retainers->items[j]))
                ok = weigh(gate, (struct ga_excess){&retainers->items[j], report, true});
        }
    }
    ga_array_sort(&gate->excesses, compare_excesses);
    return ok;
}

bool ga_gate_passed(const struct ga_gate *gate) {
    return gate->excesses.count == 0 && gate->fleet.unreadable.count == 0;
}

void ga_gate_free(struct ga_gate *gate) {
    ga_fleet_free(&gate->fleet);
    ga_array_free(&gate->excesses);
}
