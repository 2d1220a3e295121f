#include "render/text/chart.h"

#include "base/units.h"

enum {
    WIDTH = 60,
    LABEL_WIDTH = 9,
    FIGURE_WIDTH = 8
};

struct ga_change ga_chart_span(const struct ga_timeline *timeline) {
    struct ga_change span = {GA_UNKNOWN, 0};
    for (size_t i = 0; i < timeline->series.count; i++) {
        uint64_t time = timeline->series.items[i].figures.time_us;
        span.from = time < span.from ? time : span.from;
        span.to = time > span.to ? time : span.to;
    }
    return span.to == GA_UNKNOWN || span.from == GA_UNKNOWN
               ? (struct ga_change){GA_UNKNOWN, GA_UNKNOWN}
               : span;
}

static bool exceeds(uint64_t value, uint64_t largest) {
    return value != GA_UNKNOWN && (largest == GA_UNKNOWN || value > largest);
}

static void add_moment(struct ga_slice *slice, const struct ga_moment *moment) {
    const struct ga_collection *figures = &moment->figures;
    const uint64_t values[GA_MEASURE_COUNT] = {
        figures->promoted_bytes, figures->kept_bytes,   figures->pause_us,     figures->heap_bytes,
        figures->gen_bytes[0],   figures->gen_bytes[1], figures->gen_bytes[2], figures->large_bytes,
        figures->pinned_bytes,   figures->rss_bytes};
    bool largest_heap = exceeds(figures->heap_bytes, slice->values[GA_MEASURE_HEAP]);
    for (int measure = 0; measure < GA_MEASURE_COUNT; measure++) {
        bool is_part = measure > GA_MEASURE_HEAP && measure < GA_MEASURE_RSS;
        if (is_part ? largest_heap : exceeds(values[measure], slice->values[measure]))
            slice->values[measure] = values[measure];
    }
    if (ga_moment_is_collection(moment)) {
        slice->first = ga_setting_or(slice->first, figures->number);
        slice->last = figures->number;
    }
    slice->spike |= moment->spike;
}

void ga_chart_slice(const struct ga_timeline *timeline, struct ga_slice *slices, size_t count) {
    for (size_t i = 0; i < count; i++) {
        slices[i] = (struct ga_slice){.first = GA_UNKNOWN, .last = GA_UNKNOWN};
        for (int measure = 0; measure < GA_MEASURE_COUNT; measure++)
            slices[i].values[measure] = GA_UNKNOWN;
    }
    struct ga_change span = ga_chart_span(timeline);
    for (size_t i = 0; i < timeline->series.count; i++) {
        const struct ga_moment *moment = &timeline->series.items[i];
        double place = span.from == span.to ? (double)i / (double)timeline->series.count
                                            : (double)(moment->figures.time_us - span.from) /
                                                  (double)(span.to - span.from);
        struct ga_slice *slice = &slices[place < 1 ? (size_t)(place * (double)count) : count - 1];
        add_moment(slice, moment);
        slice->captured |= ga_timeline_is_captured(timeline, moment);
    }
    for (size_t i = 1; i < count; i++) {
        for (int measure = GA_MEASURE_HEAP; measure < GA_MEASURE_COUNT; measure++)
            slices[i].values[measure] =
                ga_setting_or(slices[i].values[measure], slices[i - 1].values[measure]);
    }
}

static const struct {
    const char *label;
    unsigned rows;
} strips[GA_MEASURE_COUNT] = {{"Promoted", 3}, {"Kept", 3},   {"Pause", 2},  {"Heap", 3},
                              {"  gen0", 1},   {"  gen1", 1}, {"  gen2", 1}, {"  large", 1},
                              {"  pinned", 1}, {"RSS", 3}};

const char *ga_chart_bar(int steps, bool unicode) {
    static const char *const cells[2][GA_CHART_STEPS + 1] = {
        {" ", "_", "_", ".", ".", ":", ":", "#", "#"},
        {" ", "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"}};
    return cells[unicode][steps];
}

static void add_strip(struct ga_page *page, const struct ga_slice *slices,
                      enum ga_measure measure) {
    uint64_t top = 0;
    for (size_t i = 0; i < WIDTH; i++)
        top = exceeds(slices[i].values[measure], top) ? slices[i].values[measure] : top;
    unsigned rows = strips[measure].rows;
    /* One step short, so that a strip never touches the one above it. */
    unsigned full = rows * GA_CHART_STEPS - 1;
    struct ga_figure scale = measure == GA_MEASURE_PAUSE ? ga_units_time(top) : ga_units_size(top);
    for (unsigned row = rows; top > 0 && row-- > 0;) {
        bool first = row + 1 == rows;
        ga_page_add(page, "%-*s%*s ", LABEL_WIDTH, first ? strips[measure].label : "", FIGURE_WIDTH,
                    first ? scale.text : "");
        ga_page_styled(page, GA_STYLE_FAINT, "%s", page->unicode ? (first ? "┐" : "│") : "|");
        for (size_t i = 0; i < WIDTH; i++) {
            uint64_t value = ga_setting_or(slices[i].values[measure], 0);
            int height = (int)((double)value / (double)top * full + 0.5);
            int steps = (height == 0 && value > 0 ? 1 : height) - (int)(row * GA_CHART_STEPS);
            steps = steps < 0 ? 0 : (steps > GA_CHART_STEPS ? GA_CHART_STEPS : steps);
            bool stands_out = slices[i].spike && measure <= GA_MEASURE_KEPT;
            ga_page_styled(page, stands_out ? GA_STYLE_ALERT : GA_STYLE_PLAIN, "%s",
                           ga_chart_bar(steps, page->unicode));
        }
        ga_page_end_line(page);
    }
}

static void add_axis(struct ga_page *page, const struct ga_timeline *timeline,
                     const struct ga_slice *slices) {
    size_t margin = LABEL_WIDTH + FIGURE_WIDTH + 2;
    bool marked = false;
    ga_page_pad(page, margin, 0);
    for (size_t i = 0; i < WIDTH; i++) {
        const char *mark = slices[i].captured ? "C" : (slices[i].spike ? "^" : "-");
        marked |= *mark != '-';
        ga_page_styled(page, *mark != '-' ? GA_STYLE_ALERT : GA_STYLE_FAINT, "%s", mark);
    }
    ga_page_end_line(page);
    struct ga_change span = ga_chart_span(timeline);
    ga_page_pad(page, margin, 0);
    if (span.from != span.to)
        ga_page_add(page, "%s", ga_units_time(span.from).text);
    if (marked) {
        ga_page_pad(page, margin + WIDTH / 3, 1);
        ga_page_styled(page, GA_STYLE_FAINT, "^ spike   C captured");
    }
    if (span.from != span.to) {
        ga_page_pad(page, margin + WIDTH - strlen(ga_units_time(span.to).text), 1);
        ga_page_add(page, "%s", ga_units_time(span.to).text);
    }
    ga_page_end_line(page);
}

void ga_render_chart(struct ga_page *page, const struct ga_timeline *timeline) {
    struct ga_slice slices[WIDTH];
    ga_chart_slice(timeline, slices, WIDTH);
    for (int measure = 0; measure < GA_MEASURE_COUNT; measure++)
        add_strip(page, slices, measure);
    add_axis(page, timeline, slices);
}
