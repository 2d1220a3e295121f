#include "verdict/gate.h"

#include "base/text.h"
#include "base/units.h"
#include "query/folder.h"
#include "spool/history.h"
#include "verdict/holder.h"
#include "verdict/prominence.h"
#include "verdict/ranking.h"

#include <string.h>

/* A heap grows by this much between two collections of its young generations. */
#define YOUNG_GARBAGE 4000000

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
                            bool has_censuses, struct ga_error *error) {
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
    if (ga_ranking_saw_only_start_up(&gate->set, gate->set.reports.count - dumps,
                                     total.collections))
        return ga_fail(error,
                       "%s has a dump only of the first of %s collections, so start-up may have "
                       "hidden a leak: run again with --after 10",
                       folder, ga_units_count(total.collections).text);
    if (dumps > 0 || (count == 0 && has_censuses))
        return true;
    if (count == 0)
        return ga_fail(error,
                       "%s has no dump and no history, so nothing shows that the hook saw a "
                       "collection: run the program with 'genaware run --out' and this folder",
                       folder);
    if (total.eligible == 0 && !has_censuses)
        return ga_fail(error,
                       "%s has no dump, but the trigger had no chance in the %s collections that "
                       "it saw: run for longer, or set a threshold with --kept",
                       folder, ga_units_count(total.collections).text);
    gate->quiet_collections += total.collections;
    return true;
}

/* No trigger asked for the dump of a leak, and its growth is judged from the censuses. */
static void drop_leak_dumps(struct ga_report_set *set, size_t first) {
    size_t kept = first;
    for (size_t i = first; i < set->reports.count; i++) {
        if (ga_report_has_trigger(&set->reports.items[i], GA_TRIGGER_LEAK))
            ga_report_free(&set->reports.items[i]);
        else
            set->reports.items[kept++] = set->reports.items[i];
    }
    set->reports.count = kept;
}

static bool have_enough_censuses(const struct ga_processes *processes, size_t first) {
    bool enough = first < processes->all.count;
    for (size_t i = first; i < processes->all.count; i++)
        enough = enough && ga_verdict_has_enough(&processes->all.items[i].list);
    return enough;
}

bool ga_gate_add(struct ga_gate *gate, struct ga_source source) {
    const char *path = source.path;
    struct ga_report_set *set = &gate->set;
    struct ga_processes *processes = &gate->leaks.processes;
    size_t watched = processes->all.count;
    if (gate->max_bytes == GA_UNKNOWN || ga_processes_is_census_file(path))
        return ga_processes_add(processes, source);
    if (!ga_folder_exists(path))
        return ga_report_set_add_dump(set, source);
    size_t reports = set->reports.count;
    size_t unreadable = set->unreadable.count;
    if (!ga_report_set_add_folder(set, path) || !ga_processes_add(processes, source))
        return false;
    drop_leak_dumps(set, reports);
    struct ga_error error;
    return set->unreadable.count > unreadable ||
           check_histories(gate, path, set->reports.count - reports,
                           have_enough_censuses(processes, watched), &error) ||
           ga_report_set_add_unreadable(set, path, error.text);
}

static bool is_accepted(const struct ga_gate *gate, const struct ga_finding *finding) {
    bool accepted = false;
    for (size_t i = 0; i < finding->holders.count; i++)
        accepted |= ga_acceptance_covers(&gate->acceptance, finding->holders.items[i],
                                         finding->fingerprint);
    return accepted;
}

static bool weigh(struct ga_gate *gate, struct ga_excess excess) {
    const struct ga_finding *finding = excess.finding;
    if (is_accepted(gate, finding))
        return true;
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
static bool doubt(struct ga_report_set *set, const struct ga_report *report) {
    struct ga_error error = {{0}};
    if (ga_report_is_only_a_heap(report))
        ga_error_set(&error,
                     "%s does not tell what a collection kept, so it has no findings to check: "
                     "compare it with an earlier heap by 'genaware diff'",
                     report->path);
    for (size_t i = report->warnings.count; i-- > 0;) {
        if (report->warnings.items[i].kind == GA_WARNING_LOSS)
            ga_error_set(&error, "%s: %s", report->path, report->warnings.items[i].text);
    }
    return error.text[0] == '\0' || ga_report_set_add_unreadable(set, report->path, error.text);
}

static bool weigh_dumps(struct ga_gate *gate) {
    bool ok = true;
    for (size_t i = 0; ok && i < gate->set.reports.count; i++) {
        const struct ga_report *report = &gate->set.reports.items[i];
        const ga_finding_list *findings = &report->conclusions.findings;
        const ga_finding_list *retainers = &report->conclusions.retainers;
        ok = doubt(&gate->set, report);
        for (size_t j = 0; ok && j < findings->count; j++) {
            if (!ga_finding_is_normal(&findings->items[j]))
                ok = weigh(gate, (struct ga_excess){&findings->items[j], report, false});
        }
        for (size_t j = 0; ok && j < retainers->count; j++) {
            if (ga_prominence_blames_retainer(report, &retainers->items[j]))
                ok = weigh(gate, (struct ga_excess){&retainers->items[j], report, true});
        }
    }
    ga_array_sort(&gate->excesses, compare_excesses);
    return ok;
}

bool ga_gate_is_overgrown(const struct ga_gate *gate, const struct ga_judged_holder *holder) {
    return holder->verdict <= GA_HOLDER_UNDECIDED && !holder->is_accepted &&
           holder->growth.grown_bytes > gate->max_bytes;
}

bool ga_gate_blames(const struct ga_gate *gate, const struct ga_judged_holder *holder) {
    return gate->max_bytes == GA_UNKNOWN ? holder->verdict == GA_HOLDER_LEAK && !holder->is_accepted
                                         : ga_gate_is_overgrown(gate, holder);
}

/* A threshold turns the censuses off, and misses a leak that no one collection shows. */
static bool doubt_unexplained_growth(struct ga_gate *gate, const struct ga_process *process) {
    const struct ga_growth *growth = &process->heap_growth;
    if (process->list.censuses.count > 0 || growth->course != GA_COURSE_STEADY ||
        growth->grown_bytes <= gate->max_bytes || growth->grown_bytes <= YOUNG_GARBAGE)
        return true;
    struct ga_error error;
    ga_error_set(
        &error,
        "%s shows a heap that grew steadily by %s, and no census tells what holds that, if "
        "anything does: run again with no threshold",
        process->list.path, ga_units_size(growth->grown_bytes).text);
    return ga_report_set_add_unreadable(&gate->set, process->list.path, error.text);
}

/* Censuses see a leak that no one collection shows, so a limit is not met without those. */
static bool doubt_missing_censuses(struct ga_gate *gate, const struct ga_process_verdict *verdict) {
    if (verdict->doubt != GA_DOUBT_CENSUSES_FAILED && verdict->doubt != GA_DOUBT_CENSUSES_STOPPED)
        return true;
    const char *path = verdict->process->list.path;
    struct ga_error error;
    ga_error_set(&error,
                 "%s lacks censuses that were due, so growth may have gone unseen: `genaware "
                 "leaks` says more",
                 path);
    return ga_report_set_add_unreadable(&gate->set, path, error.text);
}

static bool is_known_unreadable(const struct ga_report_set *set, struct ga_unreadable file) {
    for (size_t i = 0; i < set->unreadable.count; i++) {
        if (strcmp(set->unreadable.items[i].message, file.message) == 0)
            return true;
    }
    return false;
}

bool ga_gate_judge(struct ga_gate *gate) {
    const struct ga_leaks *leaks = &gate->leaks;
    bool has_limit = gate->max_bytes != GA_UNKNOWN;
    bool ok = weigh_dumps(gate);
    for (size_t i = 0; ok && i < leaks->processes.unreadable.count; i++) {
        struct ga_unreadable file = leaks->processes.unreadable.items[i];
        ok = is_known_unreadable(&gate->set, file) ||
             ga_report_set_add_unreadable(&gate->set, file.path, file.message);
    }
    bool fails = has_limit ? gate->excesses.count > 0 : leaks->verdict == GA_RUN_LEAKING;
    for (size_t i = 0; i < leaks->holders.count; i++)
        fails |= ga_gate_is_overgrown(gate, &leaks->holders.items[i]);
    for (size_t i = 0; ok && !fails && i < leaks->processes.all.count; i++)
        ok = doubt_unexplained_growth(gate, &leaks->processes.all.items[i]) &&
             (!has_limit || doubt_missing_censuses(gate, &leaks->verdicts[i]));
    bool is_undecided =
        gate->set.unreadable.count > 0 || (!has_limit && leaks->verdict == GA_RUN_UNDECIDED);
    gate->result = fails ? GA_GATE_FAILED : (is_undecided ? GA_GATE_UNDECIDED : GA_GATE_PASSED);
    return ok;
}

void ga_gate_free(struct ga_gate *gate) {
    ga_acceptance_free(&gate->acceptance);
    ga_leaks_free(&gate->leaks);
    ga_report_set_free(&gate->set);
    ga_array_free(&gate->excesses);
}
