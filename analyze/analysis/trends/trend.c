#include "analysis/trends/trend.h"

#include "analysis/trends/growth.h"
#include "base/numbers.h"
#include "capture/trigger/trigger.h"

#include <string.h>

#define NEIGHBOURS 16 /* on each side */
#define LONGEST_START_UP 32
#define RSS_AGE_US 1000000 /* how old a collection's RSS may be */
#define ALLOCATION_REASON 0

static uint64_t kept_of(const struct ga_collection *figures) {
    return ga_setting_or(figures->kept_bytes, ga_setting_or(figures->promoted_bytes, 0));
}

/* What a young collection kept that no earlier one had. */
struct gain {
    size_t moment;
    uint64_t bytes;
};

typedef GA_ARRAY(struct gain) gain_list;

static bool list_gains(const ga_series *series, gain_list *gains) {
    struct ga_newly_kept newly_kept = {0};
    for (size_t i = 0; i < series->count; i++) {
        const struct ga_collection *figures = &series->items[i].figures;
        if (!ga_moment_is_collection(&series->items[i]) || figures->background == 1)
            continue;
        struct gain gain = {i, ga_newly_kept_bytes(&newly_kept, figures)};
        if (figures->gen < GA_GEN_OLDEST && !ga_array_push(gains, gain))
            return false;
        ga_newly_kept_record(&newly_kept, figures);
    }
    return true;
}

static int compare_sizes(const void *a, const void *b) {
    return GA_ORDER(*(const uint64_t *)a, *(const uint64_t *)b);
}

static uint64_t median_around(const gain_list *gains, size_t middle) {
    uint64_t sizes[2 * NEIGHBOURS + 1];
    size_t count = 0;
    for (size_t i = ga_excess(middle, NEIGHBOURS); i < gains->count && i <= middle + NEIGHBOURS;
         i++)
        sizes[count++] = gains->items[i].bytes;
    qsort(sizes, count, sizeof *sizes, compare_sizes);
    return sizes[(count - 1) / 2];
}

static bool mark_spikes(ga_series *series, struct ga_trend *trend) {
    gain_list gains = {0};
    bool ok = list_gains(series, &gains);
    bool starting = true;
    for (size_t i = 0; ok && i < gains.count; i++) {
        struct gain gain = gains.items[i];
        struct ga_moment *moment = &series->items[gain.moment];
        starting = starting && i < LONGEST_START_UP && kept_of(&moment->figures) >= GA_SPIKE_FLOOR;
        moment->spike = !starting && gain.bytes >= GA_SPIKE_FLOOR &&
                        gain.bytes / GA_SPIKE_FACTOR > median_around(&gains, i);
        trend->spikes += moment->spike;
    }
    ga_array_free(&gains);
    return ok;
}

/* Two digits, and a tenth below the figure, since the next run will differ a little. */
static uint64_t threshold_below(uint64_t figure) {
    uint64_t value = figure - figure / 10;
    uint64_t magnitude = 1;
    for (; value >= 100; value /= 10)
        magnitude *= 10;
    return value * magnitude;
}

/* Asks the trigger itself which collections pass. Gives the number of the last that does before
 * the first spike, or GA_UNKNOWN. */
static uint64_t replay(const ga_series *series, struct ga_trend *trend) {
    struct ga_trigger trigger = ga_trigger_create(&trend->settings);
    uint64_t last_early = GA_UNKNOWN;
    bool early = true;
    bool follows_spike = false;
    trend->others = 0;
    for (size_t i = 0; i < series->count; i++) {
        const struct ga_moment *moment = &series->items[i];
        if (!ga_moment_is_collection(moment))
            continue;
        bool passes = ga_trigger_decide(&trigger, &moment->figures) != GA_TRIGGER_NONE;
        early = early && !moment->spike;
        follows_spike = moment->spike || (follows_spike && passes);
        trend->others += passes && !follows_spike;
        if (passes && early)
            last_early = moment->figures.number;
    }
    return last_early;
}

static void aim_at_spikes(const ga_series *series, struct ga_trend *trend) {
    uint64_t smallest = GA_UNKNOWN;
    bool all_have_kept = true;
    bool in_gen[GA_GEN_OLDEST] = {false};
    for (size_t i = 0; i < series->count; i++) {
        const struct ga_collection *figures = &series->items[i].figures;
        if (series->items[i].spike) {
            smallest = ga_least(smallest, kept_of(figures));
            all_have_kept = all_have_kept && figures->kept_bytes != GA_UNKNOWN;
            in_gen[figures->gen] = true;
        }
    }
    *(all_have_kept ? &trend->settings.kept : &trend->settings.bytes) = threshold_below(smallest);
    trend->settings.after = replay(series, trend);
    replay(series, trend);

    /* Which generation meets a leak is partly chance, so one is named only where that helps. */
    struct ga_trend narrower = *trend;
    narrower.settings.gen = in_gen[1];
    replay(series, &narrower);
    if (in_gen[0] != in_gen[1] && narrower.others < trend->others)
        *trend = narrower;
}

/* Until the first collection for lack of room, RSS grows by the gen0 budget being touched. Gives
 * the series' length if there is none. */
static size_t end_of_start_up(const ga_series *series) {
    for (size_t i = 0; i < series->count; i++) {
        if (ga_moment_is_collection(&series->items[i]) &&
            series->items[i].figures.reason == ALLOCATION_REASON)
            return i;
    }
    return series->count;
}

/* The first moment whose RSS was read after `start`. */
static size_t first_fresh_rss(const ga_series *series, size_t start) {
    size_t i = start;
    while (i < series->count && ga_excess(series->items[i].figures.time_us,
                                          series->items[start].figures.time_us) < RSS_AGE_US)
        i++;
    return i;
}

/* A reading repeats the heap's last size, so only collections show RSS and the heap together. */
static uint64_t rss_growth_in_collections(const ga_series *series, size_t start) {
    struct ga_change change = {GA_UNKNOWN, 0};
    for (size_t i = start; i < series->count; i++) {
        if (ga_moment_is_collection(&series->items[i])) {
            change.from = ga_setting_or(change.from, series->items[i].figures.rss_bytes);
            change.to = ga_setting_or(series->items[i].figures.rss_bytes, change.to);
        }
    }
    return ga_excess(change.to, change.from);
}

/* Older histories have a heap of 0 where a background collection did not measure it. */
static uint64_t figure_at(const ga_series *series, size_t moment, size_t offset) {
    uint64_t value;
    memcpy(&value, (const char *)&series->items[moment].figures + offset, sizeof value);
    return value > 0 ? value : GA_UNKNOWN;
}

/* The first known value, and the least of the last tenth, so that a passing peak is no growth. */
static struct ga_change change_of(const ga_series *series, size_t start, size_t offset) {
    struct ga_change change = {GA_UNKNOWN, GA_UNKNOWN};
    size_t tail = series->count - 1 - (series->count - start) / 10;
    for (size_t i = start; i < series->count; i++) {
        uint64_t value = figure_at(series, i, offset);
        change.from = ga_setting_or(change.from, value);
        if (value != GA_UNKNOWN)
            change.to = i <= tail ? value : ga_least(change.to, value);
    }
    return change;
}

static uint64_t largest_heap(const ga_series *series, size_t start) {
    uint64_t largest = 0;
    for (size_t i = start; i < series->count; i++)
        largest += ga_excess(ga_setting_or(series->items[i].figures.heap_bytes, 0), largest);
    return largest;
}

/* Whether a figure has levelled off by the rule for leaks, as all that start-up adds does. */
static bool find_bound(const ga_series *series, size_t offset, bool *is_bounded) {
    GA_ARRAY(struct ga_point) points = {0};
    uint64_t time_us = 0;
    bool ok = true;
    for (size_t i = 0; ok && i < series->count; i++) {
        uint64_t value = figure_at(series, i, offset);
        time_us += ga_excess(ga_setting_or(series->items[i].figures.time_us, 0), time_us);
        ok = value == GA_UNKNOWN ||
             ga_array_push(&points, ((struct ga_point){time_us, time_us, value, value}));
    }
    struct ga_growth growth = ga_growth_judge(points.items, points.count, 2);
    *is_bounded = growth.course != GA_COURSE_TOO_FEW && growth.grown_bytes < GA_GROWTH_SLACK;
    ga_array_free(&points);
    return ok;
}

static bool judge_growth(const ga_series *series, struct ga_trend *trend) {
    bool rss_is_bounded;
    bool heap_is_bounded;
    if (!find_bound(series, offsetof(struct ga_collection, rss_bytes), &rss_is_bounded) ||
        !find_bound(series, offsetof(struct ga_collection, heap_bytes), &heap_is_bounded))
        return false;

    bool budget_touched = end_of_start_up(series) < series->count;
    size_t start = budget_touched ? end_of_start_up(series) : 0;
    trend->heap = change_of(series, start, offsetof(struct ga_collection, heap_bytes));
    size_t rss_start = first_fresh_rss(series, start);
    trend->rss = change_of(series, rss_start, offsetof(struct ga_collection, rss_bytes));
    trend->assemblies = change_of(series, rss_start, offsetof(struct ga_collection, assemblies));

    uint64_t rss_growth = ga_excess(trend->rss.to, trend->rss.from);
    bool rss_grew =
        !rss_is_bounded && rss_growth >= GA_GROWTH_SLACK && rss_growth >= trend->rss.from / 10;
    /* The collector keeps memory that it once needed, so the heap's peak explains RSS. */
    uint64_t explained = ga_excess(largest_heap(series, start), trend->heap.from);
    uint64_t heap_growth = ga_excess(trend->heap.to, trend->heap.from);
    bool measured =
        trend->heap.from != GA_UNKNOWN &&
        (budget_touched || rss_growth_in_collections(series, rss_start) >= GA_GROWTH_SLACK);
    if (rss_grew && explained < rss_growth / 4)
        trend->growth = measured ? GA_GROWTH_NATIVE : GA_GROWTH_UNEXPLAINED;
    else if (!heap_is_bounded && heap_growth >= GA_GROWTH_SLACK &&
             heap_growth >= trend->heap.from / 10)
        trend->growth = GA_GROWTH_MANAGED;
    return true;
}

bool ga_trend_compute(ga_series *series, struct ga_trend *trend) {
    *trend = (struct ga_trend){.settings = ga_settings_none()};
    for (size_t i = 0; i < series->count; i++)
        trend->collections += ga_moment_is_collection(&series->items[i]);
    if (!mark_spikes(series, trend) || !judge_growth(series, trend))
        return false;
    if (trend->spikes > 0)
        aim_at_spikes(series, trend);
    else if (trend->growth == GA_GROWTH_MANAGED)
        trend->settings.heap = threshold_below(trend->heap.to);
    return true;
}

const char *ga_growth_kind_name(enum ga_growth_kind kind) {
    static const char *const names[] = {"none", "managed", "native", "unexplained"};
    return names[kind];
}
