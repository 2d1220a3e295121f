#include "render/text/sampling.h"

#include "render/short_name.h"
#include "render/text/lines.h"
#include "render/text/table.h"

#include <stdio.h>

enum {
    INDENT = 3,
    FRAME_INDENT = 7,
    ACTIVITIES_SHOWN = 3
};

struct ga_figure ga_sample_figure(enum ga_sample_kind kind, uint64_t value) {
    if (kind == GA_SAMPLE_ALLOC || kind == GA_SAMPLE_LIVE)
        return ga_units_size(value);
    return kind == GA_SAMPLE_EXCEPTIONS ? ga_units_count(value) : ga_units_time(value / 1000);
}

const char *ga_sample_heading(enum ga_sample_kind kind) {
    static const char *const headings[GA_SAMPLE_KIND_COUNT] = {
        "Allocated", "Live", "CPU time", "Wall time", "Exceptions", "Lock waits"};
    return headings[kind];
}

static void add_loss(struct ga_text *out, int kind, uint64_t count, const char *what) {
    if (count > 0)
        ga_text_format(out, "Samples of %s %s: %s. They count as " GA_STACK_DROPPED ".\n",
                       ga_sample_kind_name(kind), what, ga_units_count(count).text);
}

void ga_render_sampling_notes(struct ga_text *out, const struct ga_profile *profile,
                              uint32_t kinds) {
    if (profile->alloc_method == GA_ALLOC_TICKS &&
        (kinds & (1U << GA_SAMPLE_ALLOC | 1U << GA_SAMPLE_LIVE)))
        ga_text_add(out, "This runtime samples allocations at a fixed distance, which can lock "
                         "onto a program's period and so favour some sites. From .NET 10 on, the "
                         "estimates have no such bias.\n");
    for (int kind = 0; kind < GA_SAMPLE_KIND_COUNT; kind++) {
        if (!(kinds >> kind & 1))
            continue;
        add_loss(out, kind, profile->losses[kind].lost, "that were lost to a full buffer");
        add_loss(out, kind, profile->losses[kind].trimmed,
                 "whose stacks were trimmed from a full table");
    }
}

void ga_render_origin(struct ga_page *page, const struct ga_alloc_origin *origin) {
    ga_page_add(page, "%s (est. %s, from ", origin->method,
                ga_page_percent((uint64_t)(origin->share * 1e6), 1000000).text);
    ga_page_count(page, origin->samples, "sample");
    if (origin->older_samples > 0 && origin->older_samples < origin->samples)
        ga_page_add(page, ", %s", ga_units_count(origin->older_samples).text);
    if (origin->older_samples > 0)
        ga_page_add(page, " of the holder's older objects");
    ga_page_add(page, ")");
    if (origin->file != NULL)
        ga_page_add(page, ", near line %u of %s", origin->line, ga_render_file_name(origin->file));
    if (origin->inlined != NULL) {
        ga_page_add(page, ", probably in the inlined ");
        ga_short_member(page, origin->inlined);
    }
}

static void add_frames(struct ga_page *page, const struct ga_alloc_origin *origin, size_t depth) {
    const ga_name_list *frames = &origin->frames;
    size_t own = 0;
    while (own < frames->count && strcmp(frames->items[own], origin->method) != 0)
        own++;
    if (own > 0)
        ga_page_line(page, "%*sthrough %s", FRAME_INDENT, "", frames->items[0]);
    for (size_t i = own + 1; i < frames->count && i - own <= depth; i++)
        ga_page_line(page, "%*scalled by %s", FRAME_INDENT, "", frames->items[i]);
}

void ga_render_origins(struct ga_page *page, const struct ga_finding *finding, size_t most,
                       size_t depth) {
    size_t count = finding->allocated_at.count;
    for (size_t i = 0; i < count && i < most; i++) {
        ga_page_add(page, "%*sAllocated in ", INDENT, "");
        ga_render_origin(page, &finding->allocated_at.items[i]);
        ga_page_end_line(page);
        if (depth > 0)
            add_frames(page, &finding->allocated_at.items[i], depth);
    }
    if (depth > 0 && count > most) {
        ga_page_add(page, "%*sand in ", INDENT, "");
        ga_page_count(page, count - most, "more method");
        ga_page_end_line(page);
    }
}

void ga_render_origins_json(struct ga_json *json, const struct ga_finding *finding) {
    ga_json_open(json, "allocated_at", '[');
    for (size_t i = 0; i < finding->allocated_at.count; i++) {
        const struct ga_alloc_origin *origin = &finding->allocated_at.items[i];
        ga_json_open_line(json, NULL, '{');
        ga_json_strings(json, "frames", origin->frames.items, origin->frames.count);
        ga_json_string(json, "method", origin->method);
        ga_json_share(json, "share", origin->share);
        ga_json_number(json, "bytes", origin->bytes);
        ga_json_number(json, "samples", origin->samples);
        ga_json_number(json, "older_samples", origin->older_samples);
        ga_json_string(json, "file", origin->file);
        ga_json_number(json, "line", origin->file != NULL ? origin->line : GA_UNKNOWN);
        ga_json_string(json, "inlined", origin->inlined);
        ga_json_close(json, '}');
    }
    ga_json_close(json, ']');
}

static void add_activities(struct ga_page *page, const struct ga_sampling *sampling, bool all) {
    struct ga_table table = {.columns = 5, .indent = INDENT};
    size_t rank = 0;
    for (size_t i = 0; i < sampling->activities.count; i++) {
        const struct ga_activity *activity = &sampling->activities.items[i];
        rank = i > 0 && activity->kind == activity[-1].kind ? rank + 1 : 0;
        if (!all && rank >= ACTIVITIES_SHOWN)
            continue;
        ga_table_cell(&table, GA_LEFT, "%s", rank == 0 ? ga_sample_heading(activity->kind) : "");
        ga_table_cell(&table, GA_RIGHT, "%s",
                      ga_sample_figure(activity->kind, activity->value).text);
        ga_table_cell(&table, GA_RIGHT, "%s",
                      ga_page_percent(activity->value, activity->whole).text);
        ga_table_cell(&table, GA_RIGHT, "%s sample%s", ga_units_count(activity->samples).text,
                      activity->samples == 1 ? " " : "s");
        ga_table_cell(&table, GA_LEFT, "%s%s%s", activity->method, activity->thread ? " on " : "",
                      activity->thread ? activity->thread : "");
    }
    ga_table_finish(&table, page);
}

void ga_render_sampling(struct ga_page *page, const struct ga_sampling *sampling, const char *path,
                        bool all) {
    if (sampling->activities.count > 0) {
        ga_page_heading(page, "What the threads did in the %s before the trigger (estimated):",
                        ga_units_time(sampling->span_us).text);
        ga_page_gap(page);
        add_activities(page, sampling, all);
        ga_page_gap(page);
        char command[64];
        snprintf(command, sizeof command, "profile --recent --kind %s",
                 ga_sample_kind_name(sampling->activities.items[0].kind));
        ga_page_add(page, "%*sSee the stacks: ", INDENT, "");
        ga_page_command(page, command, path, NULL);
    }
    struct ga_text notes = {0};
    ga_render_sampling_notes(&notes, &sampling->profile, sampling->profile.kinds);
    ga_page_gap(page);
    ga_page_paragraphs(page, &notes);
}

static void add_kinds_json(struct ga_json *json, const struct ga_profile *profile) {
    ga_json_open(json, "sampling", '[');
    for (int kind = 0; kind < GA_SAMPLE_KIND_COUNT; kind++) {
        if (!ga_profile_has(profile, kind))
            continue;
        ga_json_open_line(json, NULL, '{');
        ga_json_string(json, "kind", ga_sample_kind_name(kind));
        ga_json_string(json, "alloc_method",
                       kind <= GA_SAMPLE_LIVE ? ga_alloc_method_name(profile->alloc_method) : NULL);
        ga_json_number(json, "lost", profile->losses[kind].lost);
        ga_json_number(json, "trimmed", profile->losses[kind].trimmed);
        ga_json_close(json, '}');
    }
    ga_json_close(json, ']');
}

void ga_render_activity_json(struct ga_json *json, const struct ga_activity *activity) {
    ga_json_string(json, "kind", ga_sample_kind_name(activity->kind));
    ga_json_string(json, "method", activity->method);
    ga_json_string(json, "thread", activity->thread);
    ga_json_string(json, "unit", ga_sample_kind_unit(activity->kind));
    ga_json_number(json, "value", activity->value);
    ga_json_share(json, "share",
                  activity->whole ? (double)activity->value / (double)activity->whole : 0);
    ga_json_number(json, "samples", activity->samples);
}

void ga_render_sampling_json(struct ga_json *json, const struct ga_sampling *sampling) {
    ga_json_open(json, "before_trigger", '[');
    for (size_t i = 0; i < sampling->activities.count; i++) {
        ga_json_open_line(json, NULL, '{');
        ga_render_activity_json(json, &sampling->activities.items[i]);
        ga_json_close(json, '}');
    }
    ga_json_close(json, ']');
    add_kinds_json(json, &sampling->profile);
}
