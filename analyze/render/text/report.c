#include "render/text/report.h"

#include "base/units.h"
#include "render/short_name.h"
#include "render/text/cost.h"
#include "render/text/sampling.h"
#include "render/text/symptoms.h"
#include "verdict/prominence.h"

#include <inttypes.h>

enum {
    MOST_SHOWN = 10,
    MOST_SHOWN_SECOND = 3, /* of the list that does not lead */
    MANY_SLOTS = 100000
};

/* The normal findings come last. */
static size_t count_kept(const ga_finding_list *findings) {
    size_t count = 0;
    while (count < findings->count && !ga_finding_is_normal(&findings->items[count]))
        count++;
    return count;
}

/* How many from the start of a list get a section of their own. */
static size_t count_shown(const struct ga_report *report, bool retainers) {
    const ga_finding_list *list =
        retainers ? &report->conclusions.retainers : &report->conclusions.findings;
    size_t most =
        retainers == ga_prominence_leads_with_retainers(report) ? MOST_SHOWN : MOST_SHOWN_SECOND;
    size_t shown = 0;
    while (shown < list->count && shown < most &&
           ga_prominence_of_finding(report, &list->items[shown], retainers, shown == 0))
        shown++;
    return shown;
}

static uint64_t sum_bytes(const ga_finding_list *list, size_t from, size_t to) {
    uint64_t bytes = 0;
    for (size_t i = from; i < to; i++)
        bytes += list->items[i].bytes;
    return bytes;
}

void ga_render_collection(struct ga_page *page, const struct ga_report *report) {
    const struct ga_capture_row *capture = &report->capture;
    uint64_t promoted =
        capture->promoted_bytes != GA_UNKNOWN ? capture->promoted_bytes : report->survivor_bytes;
    if (ga_report_is_only_a_heap(report)) {
        ga_page_add(page, "A heap of %s.", ga_units_size(capture->bytes).text);
        return;
    }
    if (capture->collection != GA_UNKNOWN)
        ga_page_add(page, "Collection %" PRIu64, capture->collection);
    else
        ga_page_add(page, "The collection");
    if (capture->gen != GA_UNKNOWN)
        ga_page_add(page, " (gen%" PRIu64 ")", capture->gen);
    if (ga_prominence_leads_with_retainers(report))
        ga_page_add(page, " left a heap of %s.", ga_units_size(capture->bytes).text);
    else
        ga_page_add(page, " promoted %s.", promoted > 0 ? ga_units_size(promoted).text : "nothing");
}

static void add_headline(struct ga_page *page, const struct ga_report *report) {
    const ga_finding_list *findings = &report->conclusions.findings;
    size_t shown = count_shown(report, false);
    ga_render_collection(page, report);
    if (ga_prominence_leads_with_retainers(report))
        ga_page_add(page, " Its largest retainer holds %s.",
                    ga_units_size(report->conclusions.retainers.items[0].bytes).text);
    else if (shown == 0 && report->kept_bytes > 0)
        ga_page_add(page, " No field holds much of it.");
    else if (shown == 0 && report->survivor_bytes > 0)
        ga_page_add(page, " All of it is work in flight, which is normal.");
    else if (shown == 1)
        ga_page_add(page, " %s of it %s.", ga_units_size(findings->items[0].bytes).text,
                    findings->items[0].holder_kind == GA_HOLDER_FIELD ? "is held by one field"
                                                                      : "has one cause");
    else if (shown > 1)
        ga_page_add(page, " %s of it has the %zu causes below.",
                    ga_units_size(sum_bytes(findings, 0, shown)).text, shown);
    ga_page_end_line(page);
}

static void add_circumstances(struct ga_page *page, const struct ga_capture_row *capture) {
    struct ga_page line = {0};
    if (capture->command != NULL)
        ga_page_add(&line, "%s, ", capture->command);
    if (capture->pid != GA_UNKNOWN)
        ga_page_add(&line, "pid %" PRIu64 ", ", capture->pid);
    if (capture->runtime != NULL)
        ga_page_add(&line, "%s, ", capture->runtime);
    ga_page_add(&line, "heap of %s in ", ga_units_size(capture->bytes).text);
    ga_page_count(&line, capture->objects, "object");
    if (capture->pause_us != GA_UNKNOWN)
        ga_page_add(&line, ", paused %s", ga_units_time(capture->pause_us).text);
    ga_page_styled(page, GA_STYLE_FAINT, "Process: %s.", ga_text_string(&line.text));
    ga_page_end_line(page);
    page->text.failed |= line.text.failed;
    ga_page_free(&line);
}

static void add_resident(struct ga_page *page, const struct ga_report *report, bool leads) {
    if (ga_accounts_resident(&report->accounts) == 0 ||
        leads != ga_symptoms_is_mostly_elsewhere(&report->accounts))
        return;
    ga_render_resident(page, &report->accounts);
    ga_page_end_line(page);
    if (leads) {
        ga_page_add(page, "Most of that is not live objects. See where it is: ");
        ga_page_command(page, "memory", report->path, NULL);
    }
}

static void add_losses(struct ga_page *page, const struct ga_report *report) {
    for (size_t i = 0; i < report->warnings.count; i++) {
        if (report->warnings.items[i].kind != GA_WARNING_LOSS)
            continue;
        const char *text = report->warnings.items[i].text;
        size_t label = strnlen(text, strlen(GA_LOSS_LABEL));
        ga_page_styled(page, GA_STYLE_WARNING, "%.*s", (int)label, text);
        ga_page_wrap(page, label, "%s", text + label);
        ga_page_gap(page);
    }
}

static void add_cost(struct ga_page *page, const struct ga_cost *cost) {
    struct ga_text sentence = {0};
    ga_render_cost(&sentence, cost);
    if (sentence.bytes.count > 0) {
        ga_page_styled(page, GA_STYLE_FAINT, "%s", ga_text_string(&sentence));
        ga_page_end_line(page);
    }
    page->text.failed |= sentence.failed;
    ga_text_free(&sentence);
}

static void add_warnings(struct ga_page *page, const struct ga_report *report) {
    ga_page_gap(page);
    for (size_t i = 0; i < report->warnings.count; i++) {
        if (report->warnings.items[i].kind == GA_WARNING_LOSS)
            continue;
        ga_page_styled(page, GA_STYLE_WARNING, "Warning: ");
        ga_page_wrap(page, strlen("Warning: "), "%s", report->warnings.items[i].text);
    }
}

/* Whether the list that leads has a section on the same holders. */
static bool is_shown_first(const struct ga_report *report, const struct ga_finding *finding) {
    bool retainers = ga_prominence_leads_with_retainers(report);
    const ga_finding_list *list =
        retainers ? &report->conclusions.retainers : &report->conclusions.findings;
    size_t shown = count_shown(report, retainers);
    for (size_t i = 0; i < shown; i++) {
        if (strcmp(list->items[i].fingerprint, finding->fingerprint) == 0)
            return true;
    }
    return false;
}

static void add_section(struct ga_page *page, const struct ga_report *report, size_t index,
                        bool is_retainer, struct ga_detail detail) {
    const struct ga_conclusions *conclusions = &report->conclusions;
    const struct ga_finding *finding =
        &(is_retainer ? &conclusions->retainers : &conclusions->findings)->items[index];
    uint64_t whole = is_retainer ? report->capture.bytes : report->survivor_bytes;
    ga_page_gap(page);
    ga_page_add(page, "%zu. ", index + 1);
    ga_render_headline(page, finding, is_retainer, whole);
    bool repeats = !detail.all && is_retainer != ga_prominence_leads_with_retainers(report) &&
                   is_shown_first(report, finding);
    ga_page_line(page, "%s", repeats ? ": see above" : "");
    if (!repeats)
        ga_render_finding_body(page, finding, report->path, detail);
}

static void add_findings(struct ga_page *page, const struct ga_report *report, bool leads,
                         struct ga_detail detail) {
    const ga_finding_list *findings = &report->conclusions.findings;
    size_t kept = count_kept(findings);
    size_t shown = detail.all ? findings->count : count_shown(report, false);
    if (!leads && findings->count > 0)
        ga_page_heading(page,
                        ga_report_is_only_a_heap(report) ? "Young objects that are still held, %s:"
                                                         : "This collection promoted %s:",
                        ga_units_size(report->survivor_bytes).text);
    for (size_t i = 0; i < shown; i++)
        add_section(page, report, i, false, detail);

    ga_page_gap(page);
    if (shown < kept) {
        ga_page_count(page, kept - shown, shown > 0 ? "smaller finding" : "small finding");
        ga_page_line(page, ": %s (--all lists every one).",
                     ga_units_size(sum_bytes(findings, shown, kept)).text);
    }
    size_t stacks = kept;
    while (stacks < findings->count && findings->items[stacks].kind != GA_FINDING_STACK)
        stacks++;
    if (kept < stacks)
        ga_page_line(page,
                     "Allocated once by the runtime, to send its events to a tool: %s (normal).",
                     ga_units_size(sum_bytes(findings, kept, stacks)).text);
    if (stacks < findings->count)
        ga_page_line(page, "In flight on stacks: %s (normal).",
                     ga_units_size(sum_bytes(findings, stacks, findings->count)).text);
}

static void add_scanned_arrays(struct ga_page *page, const struct ga_conclusions *conclusions,
                               struct ga_detail detail) {
    for (size_t i = 0; i < conclusions->scanned_arrays.count; i++) {
        const struct ga_scanned_array *array = &conclusions->scanned_arrays.items[i];
        if (!detail.all && (array->slots < MANY_SLOTS || i == MOST_SHOWN))
            break;
        if (i == 0) {
            ga_page_heading(page,
                            "Large old arrays that point at young objects, and so are scanned:");
            ga_page_gap(page);
        }
        ga_page_add(page, "   %s: ", array->holder);
        ga_page_count(page, array->slots, "slot");
        ga_page_add(page, " in %s x ", ga_units_count(array->arrays).text);
        ga_short_type(page, array->type);
        ga_page_add(page, ", with ");
        ga_page_count(page, array->young_refs, "young reference");
        ga_page_end_line(page);
    }
}

static void add_retainers(struct ga_page *page, const struct ga_report *report,
                          struct ga_detail detail) {
    const ga_finding_list *retainers = &report->conclusions.retainers;
    size_t shown = detail.all ? retainers->count : count_shown(report, true);
    if (shown == 0)
        return;
    ga_page_heading(page, "The largest retainers of the whole heap:");
    for (size_t i = 0; i < shown; i++)
        add_section(page, report, i, true, detail);
    if (shown < retainers->count) {
        ga_page_gap(page);
        ga_page_count(page, retainers->count - shown, "smaller retainer");
        ga_page_line(page, " (--all lists every one).");
    }
}

void ga_render_report(struct ga_page *page, const struct ga_report *report,
                      struct ga_detail detail) {
    bool retainers_lead = ga_prominence_leads_with_retainers(report);
    add_losses(page, report);
    add_resident(page, report, true);
    /* With no collection to tell of, the news is why the file was written. */
    bool cause_leads = ga_report_is_only_a_heap(report);
    if (!cause_leads)
        add_headline(page, report);
    add_resident(page, report, false);
    if (report->capture.trigger_text != NULL)
        ga_page_wrap(page, 0, "%s", report->capture.trigger_text);
    if (cause_leads)
        add_headline(page, report);
    add_circumstances(page, &report->capture);
    add_cost(page, &report->cost);
    add_warnings(page, report);

    struct ga_symptoms symptoms = ga_symptoms_of_moment(&report->accounts);
    ga_render_symptoms(page, &symptoms);
    if (retainers_lead)
        add_retainers(page, report, detail);
    add_findings(page, report, !retainers_lead, detail);
    add_scanned_arrays(page, &report->conclusions, detail);
    if (!retainers_lead)
        add_retainers(page, report, detail);
    ga_render_sampling(page, &report->sampling, report->path, detail.all);
    ga_page_trim(page);
}
