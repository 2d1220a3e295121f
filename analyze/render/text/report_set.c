#include "render/text/report.h"

#include "render/text/sampling.h"
#include "verdict/ranking.h"

enum {
    MOST_SHOWN = 10,
    INDENT = 3
};

static bool has_warning(const struct ga_report *report, const char *text) {
    for (size_t i = 0; i < report->warnings.count; i++) {
        if (strcmp(report->warnings.items[i].text, text) == 0)
            return true;
    }
    return false;
}

/* Each text once, with the dump that has it or the number of them. */
static void add_warnings(struct ga_page *page, const struct ga_report_set *set) {
    struct ga_names seen = {0};
    for (size_t i = 0; i < set->reports.count; i++) {
        const struct ga_report *report = &set->reports.items[i];
        for (size_t j = 0; j < report->warnings.count; j++) {
            const char *text = report->warnings.items[j].text;
            size_t known = seen.strings.count;
            page->text.failed |= ga_names_add(&seen, text) == NULL;
            if (seen.strings.count == known)
                continue;
            size_t dumps = 0;
            for (size_t k = i; k < set->reports.count; k++)
                dumps += has_warning(&set->reports.items[k], text);
            ga_page_styled(page, GA_STYLE_WARNING, "Warning: ");
            if (set->reports.count == 1)
                ga_page_wrap(page, strlen("Warning: "), "%s", text);
            else if (dumps == 1)
                ga_page_wrap(page, strlen("Warning: "), "%s (%s)", text, report->path);
            else
                ga_page_wrap(page, strlen("Warning: "), "%s (%zu dumps)", text, dumps);
        }
    }
    ga_names_free(&seen);
}

void ga_render_occurrences(struct ga_page *page, const struct ga_report_set *set,
                           const struct ga_ranked *ranked, bool is_retainer) {
    ga_page_add(page, "In %s of ", ga_units_count(ranked->dumps).text);
    ga_page_count(page, set->reports.count, "dump");
    if (ranked->dumps > 1 && !is_retainer)
        ga_page_add(page, ", %s in all", ga_units_size(ranked->total_bytes).text);
    ga_page_add(page, "%s %s", ranked->dumps > 1 ? "; shown at its largest, in" : ":",
                ranked->report->path);
}

static void add_section(struct ga_page *page, const struct ga_report_set *set,
                        const struct ga_ranked *ranked, size_t number, bool is_retainer,
                        struct ga_detail detail) {
    ga_page_gap(page);
    ga_page_add(page, "%zu. ", number);
    ga_render_headline(page, ranked->largest, is_retainer, 0);
    ga_page_end_line(page);
    ga_page_add(page, "%*s", INDENT, "");
    ga_render_occurrences(page, set, ranked, is_retainer);
    ga_page_end_line(page);
    ga_render_finding_body(page, ranked->largest, ranked->report->path, detail);
}

static void add_findings(struct ga_page *page, const struct ga_report_set *set,
                         struct ga_detail detail) {
    size_t shown = 0;
    size_t small = 0;
    uint64_t small_bytes = 0;
    uint64_t stack_bytes = 0;
    for (size_t i = 0; i < set->findings.count; i++) {
        const struct ga_ranked *ranked = &set->findings.items[i];
        bool on_stack = ranked->largest->kind == GA_FINDING_STACK;
        stack_bytes += on_stack ? ranked->total_bytes : 0;
        if (detail.all || (ranked->stands_out && shown < MOST_SHOWN)) {
            add_section(page, set, ranked, ++shown, false, detail);
        } else if (!on_stack) {
            small++;
            small_bytes += ranked->total_bytes;
        }
    }
    ga_page_gap(page);
    if (small > 0) {
        ga_page_count(page, small, "other finding");
        ga_page_line(page, ": %s in all (--all lists every one).", ga_units_size(small_bytes).text);
    }
    if (stack_bytes > 0)
        ga_page_line(page, "In flight on stacks: %s in all (normal).",
                     ga_units_size(stack_bytes).text);
}

static size_t add_retainers(struct ga_page *page, const struct ga_report_set *set,
                            struct ga_detail detail) {
    size_t shown = 0;
    for (size_t i = 0; i < set->retainers.count; i++) {
        const struct ga_ranked *ranked = &set->retainers.items[i];
        if (!detail.all && (!ranked->stands_out || shown == MOST_SHOWN))
            continue;
        if (shown == 0)
            ga_page_heading(page, "The largest retainers of whole heaps:");
        add_section(page, set, ranked, ++shown, true, detail);
    }
    return shown;
}

static bool has_only_heaps(const struct ga_report_set *set) {
    bool only_heaps = true;
    for (size_t i = 0; i < set->reports.count; i++)
        only_heaps &= ga_report_is_only_a_heap(&set->reports.items[i]);
    return only_heaps;
}

void ga_render_set_title(struct ga_page *page, const struct ga_report_set *set) {
    uint64_t promoted = 0;
    uint64_t kept = 0;
    for (size_t i = 0; i < set->reports.count; i++) {
        promoted += set->reports.items[i].survivor_bytes;
        kept += set->reports.items[i].kept_bytes;
    }
    ga_page_add(page, "In ");
    ga_page_count(page, set->reports.count, "dump");
    if (has_only_heaps(set))
        ga_page_add(page, ", what recurs comes first.");
    else
        ga_page_add(page, ", %s was promoted and %s of it is held. What recurs comes first.",
                    ga_units_size(promoted).text, ga_units_size(kept).text);
}

void ga_render_report_set(struct ga_page *page, const struct ga_report_set *set,
                          struct ga_detail detail) {
    ga_render_set_title(page, set);
    ga_page_end_line(page);
    ga_page_gap(page);
    add_warnings(page, set);

    if (set->retainers_lead && add_retainers(page, set, detail) > 0 && set->findings.count > 0)
        ga_page_heading(page, has_only_heaps(set) ? "Young objects that are still held:"
                                                  : "What the collections promoted:");
    add_findings(page, set, detail);
    if (!set->retainers_lead)
        add_retainers(page, set, detail);
    ga_page_trim(page);
}

static void add_suspects(struct ga_page *page, const struct ga_report_set *set,
                         const struct ga_suspects *suspects, const char *heading) {
    ga_page_heading(page, "%s", heading);
    for (size_t i = 0; i < suspects->count; i++) {
        const struct ga_ranked *ranked = suspects->items[i];
        ga_page_add(page, "%zu. ", i + 1);
        ga_render_headline(page, ranked->largest, suspects->is_retainer[i], 0);
        if (set->reports.count > 1 && !suspects->is_retainer[i])
            ga_page_add(page, " (in %s of %zu captures)", ga_units_count(ranked->dumps).text,
                        set->reports.count);
        ga_page_end_line(page);
        ga_render_places(page, ranked->largest, false);
        ga_render_methods(page, ranked->largest, 2);
        ga_render_origins(page, ranked->largest, 1, 0);
        if (ranked->largest->advice != NULL)
            ga_page_wrap(page, INDENT, "%s", ranked->largest->advice);
    }
}

void ga_render_suspects(struct ga_page *page, const struct ga_report_set *set) {
    add_warnings(page, set);
    ga_page_gap(page);
    struct ga_suspects suspects = ga_ranking_suspects(set, false);
    if (suspects.count == 0)
        ga_page_line(page, "No field holds much of what was promoted: it was work in flight, or "
                           "small.");
    else
        add_suspects(page, set, &suspects,
                     "What the captures held, which may or may not be a leak:");
}

void ga_render_needless_spikes(struct ga_page *page, const struct ga_report_set *set) {
    struct ga_suspects suspects = ga_ranking_suspects(set, true);
    if (suspects.count > 0) {
        add_suspects(page, set, &suspects,
                     "A spike of promotion, which is no leak but costs a pause:");
        ga_page_gap(page);
    }
}
