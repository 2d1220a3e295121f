/* A timeline as JSON and as CSV, which have the same columns. */
#include "render/text/timeline.h"

#include "render/json/leaks.h"
#include "render/text/cost.h"

#include <inttypes.h>

enum {
    COLUMN_COUNT = 20
};

/* A cell of the JSON and of the CSV. */
struct cell {
    const char *name;
    enum {
        NUMBER,
        MILLISECONDS,
        WORD,
        YES_OR_NO
    } kind;
    uint64_t number;
    const char *word;
};

struct row {
    struct cell cells[COLUMN_COUNT];
};

static struct row row_of(const struct ga_timeline *timeline, const struct ga_moment *moment) {
    const struct ga_collection *gc = &moment->figures;
    const char *reason = gc->reason == GA_UNKNOWN ? NULL : ga_collection_reason_name(gc->reason);
    const char *trigger = gc->trigger == GA_TRIGGER_NONE ? NULL : ga_trigger_kind_name(gc->trigger);
    return (struct row){{
        {"number", NUMBER, .number = ga_moment_number(moment)},
        {"time_ms", MILLISECONDS, .number = gc->time_us},
        {"gen", NUMBER, .number = gc->gen},
        {"reason", WORD, .word = reason},
        {"background", NUMBER, .number = gc->background},
        {"pause_us", NUMBER, .number = gc->pause_us},
        {"promoted_bytes", NUMBER, .number = gc->promoted_bytes},
        {"kept_bytes", NUMBER, .number = gc->kept_bytes},
        {"heap_bytes", NUMBER, .number = gc->heap_bytes},
        {"gen0_bytes", NUMBER, .number = gc->gen_bytes[0]},
        {"gen1_bytes", NUMBER, .number = gc->gen_bytes[1]},
        {"gen2_bytes", NUMBER, .number = gc->gen_bytes[2]},
        {"large_bytes", NUMBER, .number = gc->large_bytes},
        {"pinned_bytes", NUMBER, .number = gc->pinned_bytes},
        {"rss_bytes", NUMBER, .number = gc->rss_bytes},
        {"assemblies", NUMBER, .number = gc->assemblies},
        {"trigger_kind", WORD, .word = trigger},
        {"gc_cpu_us", NUMBER, .number = gc->gc_cpu_us},
        {"captured", YES_OR_NO, .number = ga_timeline_is_captured(timeline, moment)},
        {"spike", YES_OR_NO, .number = moment->spike},
    }};
}

void ga_render_moment_json(struct ga_json *json, const struct ga_timeline *timeline,
                           const struct ga_moment *moment) {
    struct row row = row_of(timeline, moment);
    for (const struct cell *cell = row.cells; cell < row.cells + COLUMN_COUNT; cell++) {
        if (cell->kind == WORD)
            ga_json_string(json, cell->name, cell->word);
        else if (cell->kind == YES_OR_NO)
            ga_json_bool(json, cell->name, cell->number);
        else if (cell->kind == MILLISECONDS)
            ga_json_milliseconds(json, cell->name, cell->number);
        else
            ga_json_number(json, cell->name, cell->number);
    }
}

static void add_change_json(struct ga_json *json, const char *key, struct ga_change change) {
    ga_json_open_line(json, key, '{');
    ga_json_number(json, "from", change.from);
    ga_json_number(json, "to", change.to);
    ga_json_close(json, '}');
}

static void add_flags_json(struct ga_json *json, const struct ga_trend *trend) {
    struct ga_text flags = {0};
    ga_render_trend_flags(&flags, trend);
    ga_json_open_line(json, "flags", '[');
    for (char *rest = flags.bytes.count > 0 ? flags.bytes.items + 1 : NULL; rest != NULL;)
        ga_json_string(json, NULL, strsep(&rest, " "));
    ga_json_close(json, ']');
    json->text.failed |= flags.failed;
    ga_text_free(&flags);
}

static void add_moments_json(struct ga_json *json, const char *key,
                             const struct ga_timeline *timeline, bool collections) {
    ga_json_open(json, key, '[');
    for (size_t i = 0; i < timeline->series.count; i++) {
        if (ga_moment_is_collection(&timeline->series.items[i]) != collections)
            continue;
        ga_json_open_line(json, NULL, '{');
        ga_render_moment_json(json, timeline, &timeline->series.items[i]);
        ga_json_close(json, '}');
    }
    ga_json_close(json, ']');
}

void ga_render_timeline_json(struct ga_json *json, const struct ga_timeline *timeline,
                             const struct ga_leaks *leaks_or_null) {
    const struct ga_trend *trend = &timeline->trend;
    ga_json_start(json);
    ga_json_number(json, "pid", timeline->pid);
    ga_json_number(json, "dropped", timeline->dropped);
    ga_render_verdict_json(json, leaks_or_null);
    add_flags_json(json, trend);
    ga_render_cost_json(json, &timeline->cost);
    ga_json_open(json, "growth", '{');
    ga_json_string(json, "kind", ga_growth_kind_name(trend->growth));
    add_change_json(json, "heap_bytes", trend->heap);
    add_change_json(json, "rss_bytes", trend->rss);
    add_change_json(json, "assemblies", trend->assemblies);
    ga_json_close(json, '}');
    add_moments_json(json, "collections", timeline, true);
    add_moments_json(json, "readings", timeline, false);
    ga_json_close(json, '}');
}

static void add_csv_cell(struct ga_text *out, const struct cell *cell) {
    if (cell->kind == WORD)
        ga_text_add(out, cell->word != NULL ? cell->word : "");
    else if (cell->number != GA_UNKNOWN && cell->kind == MILLISECONDS)
        ga_text_format(out, "%" PRIu64 ".%03" PRIu64, cell->number / 1000, cell->number % 1000);
    else if (cell->number != GA_UNKNOWN)
        ga_text_format(out, "%" PRIu64, cell->number);
}

void ga_render_timeline_csv(struct ga_text *out, const struct ga_timeline *timeline) {
    struct row row = row_of(timeline, &(struct ga_moment){0});
    for (size_t column = 0; column < COLUMN_COUNT; column++)
        ga_text_format(out, "%s%c", row.cells[column].name, column + 1 < COLUMN_COUNT ? ',' : '\n');
    for (size_t i = 0; i < timeline->series.count; i++) {
        row = row_of(timeline, &timeline->series.items[i]);
        for (size_t column = 0; column < COLUMN_COUNT; column++) {
            add_csv_cell(out, &row.cells[column]);
            ga_text_add(out, column + 1 < COLUMN_COUNT ? "," : "\n");
        }
    }
}
