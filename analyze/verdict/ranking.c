#include "verdict/ranking.h"

#include "rules/evidence.h"
#include "verdict/prominence.h"

#include <string.h>

/* Of the first suspect, below which another is a distraction. */
#define SUSPECT_FRACTION 10

struct tally {
    ga_ranking *ranking;
    struct ga_names fingerprints;
    struct ga_map index_by_fingerprint;
};

static bool count_finding(struct tally *tally, const struct ga_report *report,
                          const struct ga_finding *finding, bool is_retainer) {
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
    ranked->notable_dumps += ga_prominence_is_notable(report, finding, is_retainer);
    ranked->stands_out |= ga_prominence_of_finding(report, finding, is_retainer, false);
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
        for (size_t j = 0; ok && j < list->count; j++)
            ok = count_finding(&tally, report, &list->items[j], retainers);
    }
    ga_array_sort(tally.ranking, compare_ranked);
    if (tally.ranking->count > 0) {
        struct ga_ranked *first = &tally.ranking->items[0];
        first->stands_out |=
            ga_prominence_of_finding(first->report, first->largest, retainers, true);
    }
    ga_names_free(&tally.fingerprints);
    ga_map_free(&tally.index_by_fingerprint);
    return ok;
}

bool ga_ranking_make(struct ga_report_set *set) {
    bool ok = rank(set, false) && rank(set, true);
    set->retainers_lead = set->findings.count == 0;
    for (size_t i = 0; i < set->retainers.count; i++) {
        const struct ga_ranked *ranked = &set->retainers.items[i];
        set->retainers_lead |=
            ranked->stands_out && ga_prominence_leads_with_retainers(ranked->report);
    }
    return ok;
}

static const char *first_holder(const struct ga_ranked *ranked) {
    return ranked->largest->holders.count > 0 ? ranked->largest->holders.items[0] : "";
}

static void name_suspect(struct ga_suspects *suspects, const struct ga_ranked *ranked,
                         bool is_retainer) {
    if (suspects->count > 0 &&
        ranked->largest->bytes < suspects->items[0]->largest->bytes / SUSPECT_FRACTION)
        return;
    for (size_t i = 0; i < suspects->count; i++) {
        if (strcmp(first_holder(suspects->items[i]), first_holder(ranked)) == 0)
            return;
    }
    if (suspects->count < GA_MOST_SUSPECTS) {
        suspects->is_retainer[suspects->count] = is_retainer;
        suspects->items[suspects->count++] = ranked;
    }
}

/* What the heap grew by is surer evidence than what one collection kept, so it comes first. */
struct ga_suspects ga_ranking_suspects(const struct ga_report_set *set, bool only_needless) {
    struct ga_suspects suspects = {0};
    for (size_t i = 0; !only_needless && i < set->retainers.count; i++) {
        const struct ga_ranked *ranked = &set->retainers.items[i];
        if (ga_prominence_blames_retainer(ranked->report, ranked->largest))
            name_suspect(&suspects, ranked, true);
    }
    for (size_t i = 0; i < set->findings.count; i++) {
        const struct ga_ranked *ranked = &set->findings.items[i];
        if (ranked->notable_dumps > 0 && !ga_finding_is_normal(ranked->largest) &&
            (!only_needless || ga_pattern_is_needless(ranked->largest->pattern)))
            name_suspect(&suspects, ranked, false);
    }
    return suspects;
}

bool ga_ranking_saw_only_start_up(const struct ga_report_set *set, size_t first,
                                  uint64_t collections) {
    for (size_t i = first; i < set->reports.count; i++) {
        const struct ga_report *report = &set->reports.items[i];
        if (report->capture.collection != 1 || !ga_report_has_trigger(report, GA_TRIGGER_THRESHOLD))
            return false;
    }
    return first < set->reports.count && collections > set->reports.count - first;
}
