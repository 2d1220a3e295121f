#include "render/html/html.h"

#include "base/units.h"
#include "render/html/data.h"
#include "render/html/leaks.h"
#include "render/text/chart.h"
#include "render/text/cost.h"
#include "render/text/timeline.h"

enum {
    MOST_SLICES = 400,
    FEW_SLICES = 120 /* make wider bars, for a short series */
};

static void add_slice(struct ga_json *json, const struct ga_slice *slice) {
    static const char *const keys[GA_MEASURE_COUNT] = {
        "promoted", "kept", "pause", "heap", "gen0", "gen1", "gen2", "large", "pinned", "rss"};
    ga_json_open(json, NULL, '{');
    for (int measure = 0; measure < GA_MEASURE_COUNT; measure++)
        ga_json_number(json, keys[measure], slice->values[measure]);
    ga_json_number(json, "first", slice->first);
    ga_json_number(json, "last", slice->last);
    ga_json_bool(json, "spike", slice->spike);
    ga_json_bool(json, "captured", slice->captured);
    ga_json_close(json, '}');
}

static void add_slices(struct ga_html *html, const struct ga_timeline *timeline) {
    struct ga_slice slices[MOST_SLICES];
    size_t count = timeline->series.count < FEW_SLICES ? FEW_SLICES : MOST_SLICES;
    ga_chart_slice(timeline, slices, count);
    uint64_t with_collections = 0;
    ga_json_open(&html->json, "slices", '[');
    for (size_t i = 0; timeline->series.count > 0 && i < count; i++) {
        add_slice(&html->json, &slices[i]);
        with_collections += slices[i].first != GA_UNKNOWN;
    }
    ga_json_close(&html->json, ']');
    if (with_collections < timeline->trend.collections)
        ga_text_format(
            &html->left_out,
            "Single collections: the chart has the largest figures of each of %zu slices "
            "of time. genaware timeline --csv lists all %s.\n",
            count, ga_units_count(timeline->trend.collections).text);
}

static void add_marks(struct ga_html *html, const struct ga_timeline *timeline) {
    size_t count = 0;
    size_t shown = 0;
    ga_html_open_list(html, "marks", GA_HTML_FOR_MARKS);
    for (size_t i = 0; i < timeline->series.count; i++) {
        const struct ga_moment *moment = &timeline->series.items[i];
        if (!ga_timeline_is_marked(timeline, moment))
            continue;
        if (count++ == shown) {
            ga_html_open_item(html);
            ga_render_moment_json(&html->json, timeline, moment);
            shown += ga_html_close_item(html);
        }
    }
    ga_html_close_list(html, shown, count, "spikes and captures, from their table");
}

static void add_longest_pause(struct ga_html *html, const struct ga_timeline *timeline) {
    const struct ga_moment *longest = NULL;
    for (size_t i = 0; i < timeline->series.count; i++) {
        const struct ga_moment *moment = &timeline->series.items[i];
        if (ga_moment_is_collection(moment) && moment->figures.pause_us != GA_UNKNOWN &&
            (longest == NULL || moment->figures.pause_us > longest->figures.pause_us))
            longest = moment;
    }
    if (longest == NULL || timeline->trend.collections < 2)
        return;
    ga_json_open(&html->json, "longest_pause", '{');
    ga_render_moment_json(&html->json, timeline, longest);
    ga_json_close(&html->json, '}');
}

void ga_html_add_timeline(struct ga_html *html, const struct ga_timeline *timeline) {
    struct ga_change span = ga_chart_span(timeline);
    struct ga_text notes = {0};
    ga_json_open(&html->json, "timeline", '{');
    ga_json_number(&html->json, "from_us", span.from);
    ga_json_number(&html->json, "to_us", span.to);
    ga_json_number(&html->json, "captured", timeline->captured);
    add_slices(html, timeline);
    add_marks(html, timeline);
    add_longest_pause(html, timeline);
    ga_render_cost(&html->line.text, &timeline->cost);
    ga_html_line(html, "cost");
    ga_render_trend(&notes, timeline);
    ga_html_lines(html, "notes", &notes);
    ga_render_trend_flags(&html->line.text, &timeline->trend);
    ga_html_line(html, "flags");
    ga_json_close(&html->json, '}');
}

void ga_render_timeline_html(struct ga_text *out, const struct ga_timeline *timeline,
                             const struct ga_leaks *leaks_or_null) {
    struct ga_html html;
    ga_html_start(&html, "timeline");
    ga_render_timeline_title(&html.line, timeline);
    ga_html_line(&html, "title");
    ga_html_text(&html, "path", timeline->path);
    ga_html_add_leaks(&html, leaks_or_null);
    ga_html_add_timeline(&html, timeline);
    ga_html_finish(&html, out);
}
