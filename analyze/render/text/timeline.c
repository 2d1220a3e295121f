#include "render/text/timeline.h"

#include "base/units.h"
#include "render/text/chart.h"
#include "render/text/cost.h"
#include "render/text/leaks.h"
#include "render/text/table.h"

#include <inttypes.h>

enum {
    MOST_SHOWN = 20
};

static void add_figure(struct ga_table *table, struct ga_figure (*format)(uint64_t),
                       uint64_t value) {
    ga_table_cell(table, GA_RIGHT, "%s", value == GA_UNKNOWN ? "-" : format(value).text);
}

static void add_row(struct ga_table *table, const struct ga_timeline *timeline,
                    const struct ga_moment *moment) {
    const struct ga_collection *figures = &moment->figures;
    add_figure(table, ga_units_count, ga_moment_number(moment));
    add_figure(table, ga_units_time, figures->time_us);
    add_figure(table, ga_units_count, figures->gen);
    add_figure(table, ga_units_size, figures->promoted_bytes);
    add_figure(table, ga_units_size, figures->kept_bytes);
    add_figure(table, ga_units_time, figures->pause_us);
    add_figure(table, ga_units_size, figures->heap_bytes);
    add_figure(table, ga_units_size, figures->rss_bytes);
    bool captured = ga_timeline_is_captured(timeline, moment);
    ga_table_cell(table, GA_LEFT, "%s%s%s", moment->spike ? "spike" : "",
                  moment->spike && captured ? ", " : "", captured ? "captured" : "");
}

static void add_table(struct ga_page *page, const struct ga_timeline *timeline, bool all) {
    struct ga_table table = ga_table_with_heading((const char *[]){
        "Collection", "Time", "Gen", "Promoted", "Kept", "Pause", "Heap", "RSS", "", NULL});
    all = all || timeline->series.count <= MOST_SHOWN;
    uint64_t shown = 0;
    uint64_t hidden = 0;
    for (size_t i = 0; i < timeline->series.count; i++) {
        const struct ga_moment *moment = &timeline->series.items[i];
        if (all || ga_timeline_is_captured(timeline, moment) ||
            (moment->spike && shown < MOST_SHOWN)) {
            add_row(&table, timeline, moment);
            shown++;
        } else {
            hidden += ga_timeline_is_marked(timeline, moment);
        }
    }
    if (shown == 0)
        table.cells.count = 0;
    ga_table_finish(&table, page);
    if (hidden > 0) {
        ga_page_count(page, hidden, "more spike");
        ga_page_line(page, "; --all lists every collection.");
    }
}

static void add_conclusions(struct ga_page *page, const struct ga_timeline *timeline) {
    struct ga_text text = {0};
    ga_render_trend(&text, timeline);
    for (char *rest = text.bytes.items; rest != NULL && *rest != '\0';) {
        ga_page_gap(page);
        ga_page_wrap(page, 0, "%s", strsep(&rest, "\n"));
    }
    ga_text_truncate(&text, 0);
    ga_render_trend_flags(&text, &timeline->trend);
    if (text.bytes.count > 0) {
        ga_page_gap(page);
        ga_page_line(page, "To capture it: genaware run%s -- COMMAND", ga_text_string(&text));
    }
    page->text.failed |= text.failed;
    ga_text_free(&text);
}

void ga_render_timeline_title(struct ga_page *page, const struct ga_timeline *timeline) {
    uint64_t in_gen[GA_GEN_OLDEST + 1] = {0};
    uint64_t paused_us = 0;
    for (size_t i = 0; i < timeline->series.count; i++) {
        const struct ga_moment *moment = &timeline->series.items[i];
        if (ga_moment_is_collection(moment)) {
            in_gen[moment->figures.gen]++;
            paused_us += ga_setting_or(moment->figures.pause_us, 0);
        }
    }
    if (timeline->pid != GA_UNKNOWN)
        ga_page_add(page, "Process %" PRIu64 ": ", timeline->pid);
    ga_page_count(page, timeline->trend.collections, "collection");
    for (int gen = 0; timeline->trend.collections > 0 && gen <= GA_GEN_OLDEST; gen++)
        ga_page_add(page, "%s%s gen%d%s", gen == 0 ? " (" : ", ", ga_units_count(in_gen[gen]).text,
                    gen, gen == GA_GEN_OLDEST ? ")" : "");
    if (paused_us > 0)
        ga_page_add(page, ", paused for %s in all", ga_units_time(paused_us).text);
    ga_page_add(page, ".");
}

void ga_render_timeline(struct ga_page *page, const struct ga_timeline *timeline,
                        const struct ga_leaks *leaks_or_null, bool all) {
    if (leaks_or_null != NULL) {
        ga_render_leaks_briefly(page, leaks_or_null);
        ga_page_gap(page);
    }
    ga_render_timeline_title(page, timeline);
    ga_page_end_line(page);
    struct ga_text cost = {0};
    ga_render_cost(&cost, &timeline->cost);
    ga_page_paragraphs(page, &cost);
    if (timeline->series.count > 1) {
        ga_page_gap(page);
        ga_render_chart(page, timeline);
    }
    ga_page_gap(page);
    add_table(page, timeline, all);
    add_conclusions(page, timeline);
    ga_page_trim(page);
}
