/* The pages of `report` and `diff`. A card is a finding, a retainer or a holder that changed. */
#include "render/html/html.h"

#include "render/html/data.h"
#include "render/html/leaks.h"
#include "render/html/memory.h"
#include "render/text/diff.h"
#include "render/text/lines.h"
#include "render/text/report.h"
#include "render/text/sampling.h"
#include "verdict/prominence.h"

enum {
    MOST_CARDS = 100,
    SHARES_OF_A_CARD = 5,
    FRAMES_OF_AN_ORIGIN = 16
};

static void add_shares(struct ga_html *html, const struct ga_finding *finding) {
    struct ga_json *json = &html->json;
    ga_json_number(json, "type_count", finding->types.count);
    ga_json_open(json, "types", '[');
    for (size_t i = 0; i < finding->types.count && i < SHARES_OF_A_CARD; i++) {
        ga_json_open(json, NULL, '{');
        ga_html_text(html, "type", finding->types.items[i].type);
        ga_json_number(json, "objects", finding->types.items[i].objects);
        ga_json_number(json, "bytes", finding->types.items[i].bytes);
        ga_json_close(json, '}');
    }
    ga_json_close(json, ']');
    ga_json_number(json, "method_count", finding->methods.count);
    ga_json_open(json, "methods", '[');
    for (size_t i = 0; i < finding->methods.count && i < SHARES_OF_A_CARD; i++) {
        ga_json_open(json, NULL, '{');
        ga_html_text(html, "method", finding->methods.items[i].method);
        ga_json_number(json, "count", finding->methods.items[i].count);
        ga_json_close(json, '}');
    }
    ga_json_close(json, ']');
}

static void add_origins(struct ga_html *html, const struct ga_finding *finding) {
    struct ga_json *json = &html->json;
    ga_json_number(json, "origin_count", finding->allocated_at.count);
    ga_json_open(json, "origins", '[');
    for (size_t i = 0; i < finding->allocated_at.count && i < SHARES_OF_A_CARD; i++) {
        const struct ga_alloc_origin *origin = &finding->allocated_at.items[i];
        ga_json_open(json, NULL, '{');
        ga_render_origin(&html->line, origin);
        ga_html_line(html, "text");
        ga_json_number(json, "depth", origin->frames.count);
        ga_json_open(json, "frames", '[');
        for (size_t frame = 0; frame < origin->frames.count && frame < FRAMES_OF_AN_ORIGIN; frame++)
            ga_html_text(html, NULL, origin->frames.items[frame]);
        ga_json_close(json, ']');
        ga_json_close(json, '}');
    }
    ga_json_close(json, ']');
}

static void add_sampling(struct ga_html *html, const struct ga_sampling *sampling) {
    size_t shown = 0;
    ga_html_open_list(html, "before_trigger", GA_HTML_FOR_NOTES);
    for (size_t i = 0; i < sampling->activities.count; i++) {
        ga_html_open_item(html);
        ga_render_activity_json(&html->json, &sampling->activities.items[i]);
        shown += ga_html_close_item(html);
    }
    ga_html_close_list(html, shown, sampling->activities.count, "methods before the trigger");
    struct ga_text notes = {0};
    ga_render_sampling_notes(&notes, &sampling->profile, sampling->profile.kinds);
    ga_html_lines(html, "sampling_notes", &notes);
}

static void add_advice(struct ga_html *html, const struct ga_finding *finding) {
    if (finding->declarations.count == 0) {
        ga_html_text(html, "advice", finding->advice);
        return;
    }
    for (size_t i = 0; i < finding->declarations.count; i++) {
        const struct ga_declaration *declaration = &finding->declarations.items[i];
        ga_page_add(&html->line, "%s is declared at %s:%u. ", declaration->name, declaration->file,
                    declaration->line);
    }
    ga_page_add(&html->line, "%s", finding->advice ? finding->advice : "");
    ga_html_line(html, "advice");
}

static void add_ranking(struct ga_html *html, const struct ga_report_set *set,
                        const struct ga_report *shown_dump, bool retainers) {
    const ga_ranking *ranking = retainers ? &set->retainers : &set->findings;
    size_t shown = 0;
    ga_html_open_list(html, retainers ? "retainers" : "findings", GA_HTML_FOR_CARDS);
    for (size_t i = 0; i < ranking->count && i < MOST_CARDS; i++) {
        const struct ga_ranked *ranked = &ranking->items[i];
        const struct ga_finding *finding = ranked->largest;
        uint64_t whole = retainers ? ranked->report->capture.bytes : ranked->report->survivor_bytes;
        bool in_flight = !retainers && finding->kind == GA_FINDING_STACK;
        ga_html_open_item(html);
        /* Shares of different dumps do not add up. */
        ga_render_headline(&html->line, finding, retainers, set->reports.count > 1 ? 0 : whole);
        ga_html_line(html, "headline");
        if (set->reports.count > 1)
            ga_render_occurrences(&html->line, set, ranked, retainers);
        ga_html_line(html, "occurrences");
        ga_json_bool(&html->json, "is_of_another_dump", ranked->report != shown_dump);
        bool is_tracing = ga_finding_is_tracing(finding);
        ga_html_text(html, "tag",
                     in_flight    ? "work in flight: normal"
                     : is_tracing ? "allocated for tracing: normal"
                                  : finding->pattern);
        ga_json_bool(&html->json, "stands_out", ranked->stands_out);
        add_advice(html, finding);
        ga_render_lines_sentence(&html->line, ga_finding_lines(finding), finding->holders.count > 1,
                                 false);
        ga_html_line(html, "lines");
        ga_html_examples(html, &finding->examples);
        ga_html_chain(html, &finding->chain);
        add_shares(html, finding);
        add_origins(html, finding);
        shown += ga_html_close_item(html);
    }
    ga_html_close_list(html, shown, ranking->count,
                       retainers ? "retainers; genaware report --all lists them"
                                 : "findings; genaware report --all lists them");
}

static bool add_note(struct ga_html *html, const char *source_or_null, const char *text) {
    ga_html_open_item(html);
    ga_html_text(html, "source", source_or_null);
    ga_html_text(html, "text", text);
    return ga_html_close_item(html);
}

/* Leaves the list open, and counts into `shown` and `count`. */
static void add_warnings(struct ga_html *html, const struct ga_report *reports, size_t report_count,
                         size_t *shown, size_t *count) {
    ga_html_open_list(html, "warnings", GA_HTML_FOR_NOTES);
    for (const struct ga_report *report = reports; report < reports + report_count; report++) {
        for (size_t i = 0; i < report->warnings.count; i++)
            *shown += add_note(html, report_count > 1 ? report->path : NULL,
                               report->warnings.items[i].text);
        *count += report->warnings.count;
    }
}

static void add_scanned_arrays(struct ga_html *html, const struct ga_conclusions *conclusions) {
    size_t shown = 0;
    ga_html_open_list(html, "scanned_arrays", GA_HTML_FOR_NOTES);
    for (size_t i = 0; i < conclusions->scanned_arrays.count; i++) {
        const struct ga_scanned_array *array = &conclusions->scanned_arrays.items[i];
        ga_html_open_item(html);
        ga_html_text(html, "holder", array->holder);
        ga_html_text(html, "type", array->type);
        ga_json_number(&html->json, "slots", array->slots);
        ga_json_number(&html->json, "young_refs", array->young_refs);
        shown += ga_html_close_item(html);
    }
    ga_html_close_list(html, shown, conclusions->scanned_arrays.count, "scanned arrays");
}

static void add_capture(struct ga_html *html, const struct ga_report *report) {
    const struct ga_capture_row *capture = &report->capture;
    ga_html_text(html, "path", report->path);
    ga_json_open(&html->json, "capture", '{');
    ga_html_text(html, "command", capture->command);
    ga_json_number(&html->json, "pid", capture->pid);
    ga_html_text(html, "runtime", capture->runtime);
    ga_html_text(html, "time", capture->time);
    ga_json_number(&html->json, "objects", capture->objects);
    ga_json_number(&html->json, "bytes", capture->bytes);
    ga_json_number(&html->json, "pause_us", capture->pause_us);
    ga_json_number(&html->json, "capture_us", capture->capture_us);
    ga_json_close(&html->json, '}');
}

static void add_several(struct ga_html *html, const struct ga_report_set *set) {
    ga_json_open(&html->json, "several", '{');
    ga_json_number(&html->json, "dumps", set->reports.count);
    ga_render_set_title(&html->line, set);
    ga_html_line(html, "title");
    ga_json_close(&html->json, '}');
    ga_text_format(&html->left_out,
                   "The chart, types and dominators of all but one of the %zu dumps. Findings "
                   "and retainers are ranked across them all.\n",
                   set->reports.count);
}

void ga_render_report_html(struct ga_text *out, const struct ga_report_set *set,
                           const struct ga_report *report, const struct ga_overview *overview,
                           const struct ga_leaks *leaks_or_null) {
    struct ga_html html;
    ga_html_start(&html, "report");
    ga_render_collection(&html.line, report);
    ga_html_line(&html, "title");
    ga_html_text(&html, "lead", report->capture.trigger_text);
    add_capture(&html, report);
    ga_html_add_leaks(&html, leaks_or_null);
    size_t shown = 0;
    size_t count = set->unreadable.count;
    add_warnings(&html, set->reports.items, set->reports.count, &shown, &count);
    for (size_t i = 0; i < set->unreadable.count; i++)
        shown += add_note(&html, NULL, set->unreadable.items[i].message);
    ga_html_close_list(&html, shown, count, "warnings");
    ga_json_bool(&html.json, "retainers_lead", set->retainers_lead);
    add_ranking(&html, set, report, false);
    add_ranking(&html, set, report, true);
    struct ga_symptoms symptoms = ga_symptoms_of_moment(&report->accounts);
    ga_html_add_memory(&html, &report->accounts, NULL, &symptoms);
    add_scanned_arrays(&html, &report->conclusions);
    add_sampling(&html, &report->sampling);
    ga_html_add_heap(&html, overview, NULL);
    if (set->reports.count > 1)
        add_several(&html, set);
    ga_html_finish(&html, out);
}

static bool add_holder(struct ga_html *html, const struct ga_diff *diff,
                       const struct ga_holder_change *holder) {
    const ga_type_changes *types = &holder->types;
    ga_html_open_item(html);
    ga_render_holder_change(&html->line, holder);
    ga_html_line(html, "headline");
    ga_json_bool(&html->json, "stands_out", ga_prominence_of_change(&diff->comparison, holder));
    ga_html_text(html, "tag", holder->pattern);
    ga_html_text(html, "advice", holder->side == GA_NEW ? holder->advice : NULL);
    ga_render_lines_sentence(&html->line, ga_diff_lines(diff, holder), false, false);
    ga_html_line(html, "lines");
    ga_html_examples(html, &holder->examples);
    ga_html_chain(html, &holder->chain);
    ga_json_number(&html->json, "type_count", types->count);
    ga_json_open(&html->json, "types", '[');
    for (size_t i = 0; i < types->count && i < SHARES_OF_A_CARD; i++) {
        ga_json_open(&html->json, NULL, '{');
        ga_html_add_type_change(html,
                                &types->items[holder->side == GA_NEW ? i : types->count - 1 - i]);
        ga_json_close(&html->json, '}');
    }
    ga_json_close(&html->json, ']');
    return ga_html_close_item(html);
}

static void add_holders(struct ga_html *html, const struct ga_diff *diff, enum ga_side side) {
    const struct ga_comparison *comparison = &diff->comparison;
    size_t all = comparison->holders.count;
    size_t count = 0;
    size_t shown = 0;
    ga_html_open_list(html, side == GA_NEW ? "grown" : "shrunk", GA_HTML_FOR_CARDS);
    for (; count < all; count++) {
        const struct ga_holder_change *holder =
            &comparison->holders.items[side == GA_NEW ? count : all - 1 - count];
        if (holder->side != side)
            break;
        shown += count < MOST_CARDS && add_holder(html, diff, holder);
    }
    ga_html_close_list(html, shown, count,
                       side == GA_NEW ? "holders that grew; genaware diff --all lists them"
                                      : "holders that shrank; genaware diff --all lists them");
}

void ga_render_diff_html(struct ga_text *out, const struct ga_diff *diff,
                         const struct ga_overview *overview) {
    struct ga_html html;
    ga_html_start(&html, "diff");
    ga_render_diff_headline(&html.line, diff);
    ga_html_line(&html, "title");
    ga_page_add(&html.line, "Since %s. The chart, instances and dominators are of the new dump.",
                diff->reports[GA_OLD].path);
    ga_html_line(&html, "lead");
    add_capture(&html, &diff->reports[GA_NEW]);
    size_t shown = 0;
    size_t count = ga_diff_is_reversed(diff);
    add_warnings(&html, diff->reports, GA_SIDE_COUNT, &shown, &count);
    shown += ga_diff_is_reversed(diff) && add_note(&html, NULL, GA_DIFF_REVERSED);
    ga_html_close_list(&html, shown, count, "warnings");
    ga_html_add_memory(&html, &diff->reports[GA_NEW].accounts, &diff->reports[GA_OLD].accounts,
                       &(struct ga_symptoms){0});
    add_holders(&html, diff, GA_NEW);
    add_holders(&html, diff, GA_OLD);
    ga_html_add_heap(&html, overview, &diff->comparison.types);
    ga_html_finish(&html, out);
}
