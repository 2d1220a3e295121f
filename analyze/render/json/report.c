#include "render/text/report.h"

#include "render/json/leaks.h"
#include "render/json/memory.h"
#include "render/text/cost.h"
#include "render/text/sampling.h"

static void add_capture(struct ga_json *json, const struct ga_capture_row *capture) {
    ga_json_open(json, "capture", '{');
    ga_json_number(json, "pid", capture->pid);
    ga_json_string(json, "runtime", capture->runtime);
    ga_json_number(json, "collection", capture->collection);
    ga_json_number(json, "gen", capture->gen);
    ga_json_number(json, "objects", capture->objects);
    ga_json_number(json, "bytes", capture->bytes);
    ga_json_number(json, "promoted_bytes", capture->promoted_bytes);
    ga_json_milliseconds(json, "pause_ms", capture->pause_us);
    ga_json_milliseconds(json, "capture_ms", capture->capture_us);
    ga_json_number(json, "live_bytes", capture->live_bytes);
    ga_json_number(json, "refs", capture->refs);
    ga_json_string(json, "gc_mode", capture->gc_mode);
    ga_json_string(json, "command", capture->command);
    ga_json_string(json, "time", capture->time);
    ga_json_string(json, "trigger_kind", capture->trigger_kind);
    ga_json_string(json, "trigger_text", capture->trigger_text);
    ga_json_close(json, '}');
}

static void add_list(struct ga_json *json, const char *key, const ga_finding_list *list) {
    ga_json_open(json, key, '[');
    for (size_t i = 0; i < list->count; i++) {
        ga_json_open(json, NULL, '{');
        ga_render_finding_json(json, &list->items[i]);
        ga_json_close(json, '}');
    }
    ga_json_close(json, ']');
}

static void add_scanned_arrays(struct ga_json *json, const struct ga_conclusions *conclusions) {
    ga_json_open(json, "scanned_arrays", '[');
    for (size_t i = 0; i < conclusions->scanned_arrays.count; i++) {
        const struct ga_scanned_array *array = &conclusions->scanned_arrays.items[i];
        ga_json_open_line(json, NULL, '{');
        ga_json_string(json, "holder", array->holder);
        ga_json_string(json, "type", array->type);
        ga_json_number(json, "arrays", array->arrays);
        ga_json_number(json, "slots", array->slots);
        ga_json_number(json, "young_refs", array->young_refs);
        ga_json_close(json, '}');
    }
    ga_json_close(json, ']');
}

static void add_accounts(struct ga_json *json, const struct ga_report *report) {
    struct ga_symptoms symptoms = ga_symptoms_of_moment(&report->accounts);
    ga_render_parts_json(json, &report->accounts);
    ga_json_open(json, "pauses", '[');
    ga_render_causes_json(json, &symptoms);
    ga_json_close(json, ']');
}

void ga_render_warnings_json(struct ga_json *json, const ga_warning_list *warnings) {
    ga_json_open(json, "warnings", '[');
    for (size_t i = 0; i < warnings->count; i++)
        ga_json_string(json, NULL, warnings->items[i].text);
    ga_json_close(json, ']');
    ga_json_open_line(json, "warning_kinds", '[');
    for (size_t i = 0; i < warnings->count; i++)
        ga_json_string(json, NULL, ga_warning_kind_name(warnings->items[i].kind));
    ga_json_close(json, ']');
}

void ga_render_report_json(struct ga_json *json, const struct ga_report *report) {
    ga_json_start(json);
    add_capture(json, &report->capture);
    add_list(json, "findings", &report->conclusions.findings);
    add_list(json, "retainers", &report->conclusions.retainers);
    add_scanned_arrays(json, &report->conclusions);
    ga_render_cost_json(json, &report->cost);
    add_accounts(json, report);
    ga_render_sampling_json(json, &report->sampling);
    ga_render_warnings_json(json, &report->warnings);
    ga_json_close(json, '}');
}

static void add_ranking(struct ga_json *json, const char *key, const ga_ranking *ranking) {
    ga_json_open(json, key, '[');
    for (size_t i = 0; i < ranking->count; i++) {
        const struct ga_ranked *ranked = &ranking->items[i];
        ga_json_open(json, NULL, '{');
        ga_json_number(json, "dumps", ranked->dumps);
        ga_json_number(json, "total_bytes", ranked->total_bytes);
        ga_json_string(json, "largest_in", ranked->report->path);
        ga_render_finding_json(json, ranked->largest);
        ga_json_close(json, '}');
    }
    ga_json_close(json, ']');
}

void ga_render_unreadable_json(struct ga_json *json, const struct ga_unreadable *items,
                               size_t count) {
    ga_json_open(json, "unreadable", '[');
    for (size_t i = 0; i < count; i++) {
        ga_json_open_line(json, NULL, '{');
        ga_json_string(json, "path", items[i].path);
        ga_json_string(json, "error", items[i].message);
        ga_json_close(json, '}');
    }
    ga_json_close(json, ']');
}

void ga_render_report_set_json(struct ga_json *json, const struct ga_report_set *set,
                               const struct ga_leaks *leaks_or_null) {
    ga_json_start(json);
    ga_render_verdict_json(json, leaks_or_null);
    ga_json_open(json, "dumps", '[');
    for (size_t i = 0; i < set->reports.count; i++) {
        const struct ga_report *report = &set->reports.items[i];
        ga_json_open(json, NULL, '{');
        ga_json_string(json, "path", report->path);
        add_capture(json, &report->capture);
        add_scanned_arrays(json, &report->conclusions);
        ga_render_cost_json(json, &report->cost);
        add_accounts(json, report);
        ga_render_sampling_json(json, &report->sampling);
        ga_render_warnings_json(json, &report->warnings);
        ga_json_close(json, '}');
    }
    ga_json_close(json, ']');
    add_ranking(json, "findings", &set->findings);
    add_ranking(json, "retainers", &set->retainers);
    ga_render_unreadable_json(json, set->unreadable.items, set->unreadable.count);
    ga_json_close(json, '}');
}
