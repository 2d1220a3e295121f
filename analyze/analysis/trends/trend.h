/* What a series of collections shows in hindsight: spikes, the settings that would capture them,
 * and growth. docs/timeline.md gives the rules and their reasons. */
#ifndef GA_ANALYSIS_TRENDS_TREND_H
#define GA_ANALYSIS_TRENDS_TREND_H

#include "base/array.h"
#include "capture/settings.h"

/* A collection, or a reading between collections. */
struct ga_moment {
    struct ga_collection figures;
    bool spike; /* set by ga_trend_compute */
};

typedef GA_ARRAY(struct ga_moment) ga_series;

enum ga_growth_kind {
    GA_GROWTH_NONE,
    GA_GROWTH_MANAGED,
    GA_GROWTH_NATIVE,
    GA_GROWTH_UNEXPLAINED /* RSS grew, and no collection measured the heap meanwhile */
};

/* Either end may be GA_UNKNOWN. */
struct ga_change {
    uint64_t from;
    uint64_t to;
};

struct ga_trend {
    uint64_t collections;
    uint64_t spikes;
    struct ga_settings settings; /* capture a spike first, or else managed growth; or none is set */
    uint64_t others; /* collections that pass them too, and are no spike nor follow from one */
    enum ga_growth_kind growth;
    struct ga_change heap; /* these three are from the end of start-up to the end */
    struct ga_change rss;
    struct ga_change assemblies;
};

static inline bool ga_moment_is_collection(const struct ga_moment *moment) {
    return moment->figures.gen != GA_UNKNOWN;
}

/* GA_UNKNOWN for a reading. */
static inline uint64_t ga_moment_number(const struct ga_moment *moment) {
    return ga_moment_is_collection(moment) ? moment->figures.number : GA_UNKNOWN;
}

/* Marks the spikes of a series that is in the order of time. False when memory runs out. */
bool ga_trend_compute(ga_series *series, struct ga_trend *trend);

/* "none", "managed", "native" or "unexplained". */
const char *ga_growth_kind_name(enum ga_growth_kind kind);

#endif
