#include "capture/history/summary.h"

#include "base/units.h"
#include "capture/trigger/trigger.h"

#include <inttypes.h>

/* A threshold that only these would reach is not worth suggesting. */
#define START_UP 10

static bool leaves_out_start_up(const struct ga_summary *summary,
                                const struct ga_settings *settings) {
    return settings->after == GA_UNKNOWN && !ga_settings_are_automatic(settings) &&
           summary->eligible > START_UP;
}

static uint64_t known(uint64_t figure) {
    return figure == GA_UNKNOWN ? 0 : figure;
}

static void raise_to(uint64_t *largest, uint64_t figure) {
    if (figure > *largest)
        *largest = figure;
}

static void lower_share(double *share, uint64_t figure, uint64_t threshold) {
    double reached = (double)figure / ((double)threshold + 1);
    if (threshold != GA_UNKNOWN && reached < *share)
        *share = reached;
}

/* The share of its threshold that the weakest figure reaches. */
static double closeness(const struct ga_peak *peak, const struct ga_settings *settings) {
    if (ga_settings_are_automatic(settings))
        return (double)peak->kept_bytes;
    double share = 1;
    lower_share(&share, peak->promoted_bytes, settings->bytes);
    lower_share(&share, peak->kept_bytes, settings->kept);
    lower_share(&share, peak->pause_us, settings->pause_us);
    lower_share(&share, peak->heap_bytes, settings->heap);
    return share;
}

void ga_summary_add(struct ga_summary *summary, const struct ga_settings *settings,
                    const struct ga_collection *collection, bool eligible) {
    summary->collections++;
    if (collection->background == 1 || (!eligible && summary->eligible > 0))
        return;
    if (eligible && summary->eligible++ == 0) {
        summary->largest = (struct ga_peak){0};
        summary->closest = (struct ga_peak){0};
    }
    struct ga_peak peak = {known(collection->promoted_bytes), known(collection->kept_bytes),
                           known(collection->pause_us), known(collection->heap_bytes)};
    raise_to(&summary->largest.promoted_bytes, peak.promoted_bytes);
    raise_to(&summary->largest.kept_bytes, peak.kept_bytes);
    raise_to(&summary->largest.pause_us, peak.pause_us);
    raise_to(&summary->largest.heap_bytes, peak.heap_bytes);
    if ((summary->eligible == START_UP + 1 && leaves_out_start_up(summary, settings)) ||
        closeness(&peak, settings) >= closeness(&summary->closest, settings))
        summary->closest = peak;
}

struct threshold {
    const char *flag;
    const char *variable;
    const char *units[3]; /* for 1, a thousand and a million */
};

/* Two digits, and a tenth below the figure, since the next run will differ a little. */
static void suggest(const struct threshold *threshold, uint64_t figure, enum ga_wording wording,
                    struct ga_text *text) {
    uint64_t value = figure - (figure + 9) / 10;
    uint64_t magnitude = 1;
    for (; value >= 100; value /= 10)
        magnitude *= 10;
    value *= magnitude;
    unsigned step = value >= 1000000 ? 2 : value >= 1000;
    uint64_t unit = step == 2 ? 1000000 : (step == 1 ? 1000 : 1);
    if (wording == GA_WORDING_FLAGS)
        ga_text_format(text, " --%s %" PRIu64, threshold->flag, value / unit);
    else
        ga_text_format(text, " %s=%" PRIu64, threshold->variable, value / unit);
    if (value % unit != 0)
        ga_text_format(text, ".%" PRIu64, value % unit * 10 / unit);
    ga_text_add(text, threshold->units[step]);
}

/* Without them, the thresholds would fire on another collection than the one that they are from. */
static void suggest_filters(const struct ga_summary *summary, const struct ga_settings *settings,
                            enum ga_wording wording, struct ga_text *text) {
    bool flags = wording == GA_WORDING_FLAGS;
    uint64_t after = leaves_out_start_up(summary, settings)
                         ? START_UP
                         : ga_trigger_ignored_collections(settings);
    if (after > 0)
        ga_text_format(text, " %s%" PRIu64, flags ? "--after " : "GENAWARE_AFTER=", after);
    if (settings->gen != GA_UNKNOWN)
        ga_text_format(text, " %s%" PRIu64, flags ? "--gen " : "GENAWARE_GEN=", settings->gen);
}

static void suggest_all(const struct ga_summary *summary, const struct ga_settings *settings,
                        enum ga_wording wording, struct ga_text *text) {
    static const struct threshold bytes = {"bytes", "GENAWARE_BYTES", {"", "KB", "MB"}};
    static const struct threshold kept = {"kept", "GENAWARE_KEPT", {"", "KB", "MB"}};
    static const struct threshold pause = {"pause", "GENAWARE_PAUSE", {"us", "ms", "s"}};
    static const struct threshold heap = {"heap", "GENAWARE_HEAP", {"", "KB", "MB"}};
    const struct ga_peak *peak = &summary->closest;
    bool automatic = ga_settings_are_automatic(settings);
    /* No threshold on kept bytes is below none at all. */
    bool by_kept = (automatic || settings->kept != GA_UNKNOWN) && peak->kept_bytes > 0;
    if (settings->bytes != GA_UNKNOWN || (!by_kept && (automatic || settings->kept != GA_UNKNOWN)))
        suggest(&bytes, peak->promoted_bytes, wording, text);
    if (by_kept)
        suggest(&kept, peak->kept_bytes, wording, text);
    if (settings->pause_us != GA_UNKNOWN)
        suggest(&pause, peak->pause_us, wording, text);
    if (settings->heap != GA_UNKNOWN)
        suggest(&heap, peak->heap_bytes, wording, text);
}

static void describe_filter(const struct ga_settings *settings, struct ga_text *text) {
    ga_text_add(text, ", as none was a blocking one");
    if (settings->gen != GA_UNKNOWN)
        ga_text_format(text, " of gen%" PRIu64, settings->gen);
    if (settings->after != GA_UNKNOWN)
        ga_text_format(text, " after the first %s", ga_units_count(settings->after).text);
    else if (ga_settings_are_automatic(settings))
        ga_text_format(text, " after the first %d, which the automatic trigger takes for start-up",
                       GA_TRIGGER_WARM_UP);
}

static void describe_collections(const struct ga_summary *summary,
                                 const struct ga_settings *settings, enum ga_wording wording,
                                 struct ga_text *text) {
    ga_text_format(text, "%s collection%s", ga_units_count(summary->collections).text,
                   summary->collections == 1 ? "" : "s");
    if (settings->count == 0)
        ga_text_add(text, ", as the count is 0");
    else if (summary->eligible == 0)
        describe_filter(settings, text);
    const struct ga_peak *largest = &summary->largest;
    if (largest->heap_bytes == 0 && largest->promoted_bytes == 0)
        return;
    ga_text_format(text, ". Largest seen: promoted %s, kept %s, pause %s, heap %s.",
                   ga_units_size(largest->promoted_bytes).text,
                   ga_units_size(largest->kept_bytes).text, ga_units_time(largest->pause_us).text,
                   ga_units_size(largest->heap_bytes).text);
    if (settings->count == 0)
        return;
    if (summary->eligible > 0)
        suggest_filters(summary, settings, wording, text);
    suggest_all(summary, settings, wording, text);
    bool filtered = settings->gen != GA_UNKNOWN || settings->after != GA_UNKNOWN;
    ga_text_format(text, "%s would have fired.",
                   summary->eligible == 0 && filtered ? " alone" : "");
}

void ga_summary_describe(const struct ga_summary *summary, const struct ga_settings *settings,
                         enum ga_wording wording, struct ga_text *text) {
    if (summary->collections == 0) {
        ga_text_add(text, "nothing triggered: the process had no garbage collection");
        return;
    }
    ga_text_add(text, "nothing triggered in ");
    describe_collections(summary, settings, wording, text);
}

void ga_summary_describe_unfinished(const struct ga_summary *summary,
                                    const struct ga_settings *settings, const char *ending,
                                    struct ga_text *text) {
    ga_text_format(text, "the process %s, and its last moments may not be recorded. ", ending);
    if (summary->collections == 0) {
        ga_text_add(text, "Nothing was captured before that");
        return;
    }
    ga_text_add(text, "Nothing was captured in its first ");
    describe_collections(summary, settings, GA_WORDING_FLAGS, text);
}
