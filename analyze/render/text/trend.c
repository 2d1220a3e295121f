#include "render/text/timeline.h"

#include "base/units.h"

#include <inttypes.h>

/* Thresholds have two digits, so this is exact. */
static void add_size_flag(struct ga_text *out, const char *flag, uint64_t bytes) {
    if (bytes == GA_UNKNOWN)
        return;
    uint64_t unit = bytes >= 1000000 ? 1000000 : 1000;
    ga_text_format(out, " --%s %" PRIu64, flag, bytes / unit);
    if (bytes % unit != 0)
        ga_text_format(out, ".%" PRIu64, bytes % unit * 10 / unit);
    ga_text_add(out, unit == 1000 ? "KB" : "MB");
}

void ga_render_trend_flags(struct ga_text *out, const struct ga_trend *trend) {
    const struct ga_settings *settings = &trend->settings;
    if (settings->gen != GA_UNKNOWN)
        ga_text_format(out, " --gen %" PRIu64, settings->gen);
    if (settings->after != GA_UNKNOWN)
        ga_text_format(out, " --after %" PRIu64, settings->after);
    add_size_flag(out, "kept", settings->kept);
    add_size_flag(out, "bytes", settings->bytes);
    add_size_flag(out, "heap", settings->heap);
}

static void add_spikes(struct ga_text *out, const struct ga_trend *trend) {
    if (trend->spikes == 0) {
        ga_text_add(out, "No spikes: no collection kept far more than those around it.\n");
        return;
    }
    if (trend->spikes == 1)
        ga_text_add(out, "1 spike: a collection kept far more than those around it.");
    else
        ga_text_format(out, "%s spikes: collections that kept far more than those around them.",
                       ga_units_count(trend->spikes).text);
    ga_text_format(out, " The flags below capture %s.",
                   trend->spikes == 1 ? "it" : "the first, and with --count and --every the rest");
    if (trend->others > 0)
        ga_text_format(out, " They also fit %s later collection%s with no spike.",
                       ga_units_count(trend->others).text, trend->others == 1 ? "" : "s");
    ga_text_add(out, "\n");
}

static void add_change(struct ga_text *out, const char *start, struct ga_change change) {
    ga_text_format(out, "%s from %s to %s", start, ga_units_size(change.from).text,
                   ga_units_size(change.to).text);
}

static void add_assemblies(struct ga_text *out, struct ga_change count) {
    if (count.to == GA_UNKNOWN)
        return;
    if (count.to == count.from)
        ga_text_format(out, " Loaded assemblies stayed at %s.", ga_units_count(count.to).text);
    else
        ga_text_format(out, " Loaded assemblies went from %s to %s.",
                       ga_units_count(count.from).text, ga_units_count(count.to).text);
}

static void add_growth(struct ga_text *out, const struct ga_trend *trend) {
    switch (trend->growth) {
    case GA_GROWTH_NONE:
        return;
    case GA_GROWTH_MANAGED:
        add_change(out, "The managed heap grew", trend->heap);
        ga_text_add(out, ". To see where, compare two snapshots with genaware diff.");
        break;
    case GA_GROWTH_NATIVE:
        add_change(out, "The growth is native: RSS grew", trend->rss);
        add_change(out, ", while the managed heap went", trend->heap);
        ga_text_add(out, ".");
        add_assemblies(out, trend->assemblies);
        ga_text_add(out, " Look for assemblies that are loaded or generated again and again, "
                         "native libraries, and objects that own native memory and are not "
                         "disposed.");
        break;
    case GA_GROWTH_UNEXPLAINED:
        add_change(out, "RSS grew", trend->rss);
        ga_text_add(out, " with no collection to measure the managed heap, so the growth is native "
                         "or not collected yet. A snapshot tells which.");
        add_assemblies(out, trend->assemblies);
        break;
    }
    ga_text_add(out, "\n");
}

void ga_render_trend(struct ga_text *out, const struct ga_timeline *timeline) {
    if (timeline->dropped > 0)
        ga_text_format(out, "The history had no room for the first %s collections.\n",
                       ga_units_count(timeline->dropped).text);
    if (timeline->unfinished)
        ga_text_add(out,
                    "The process still runs or was killed: its last moments may be missing.\n");
    add_growth(out, &timeline->trend);
    if (timeline->trend.collections > 0)
        add_spikes(out, &timeline->trend);
}
