/* A timeline cut into slices of equal time, and the chart of them for a terminal. */
#ifndef GA_RENDER_TEXT_CHART_H
#define GA_RENDER_TEXT_CHART_H

#include "query/series/timeline.h"
#include "render/text/page.h"

/* The events come first: they exist only in a slice with a collection. The rest are levels. */
enum ga_measure {
    GA_MEASURE_PROMOTED,
    GA_MEASURE_KEPT,
    GA_MEASURE_PAUSE,
    GA_MEASURE_HEAP,
    GA_MEASURE_GEN0,
    GA_MEASURE_GEN1,
    GA_MEASURE_GEN2,
    GA_MEASURE_LARGE,
    GA_MEASURE_PINNED,
    GA_MEASURE_RSS,
    GA_MEASURE_COUNT
};

/* Events are the largest of the slice, so that no spike is lost. The heap's parts are those of
 * its largest moment, so that they add up. A slice with no moment has the levels of the last. */
struct ga_slice {
    uint64_t values[GA_MEASURE_COUNT]; /* GA_UNKNOWN for none */
    uint64_t first;                    /* the numbers of its collections; GA_UNKNOWN for none */
    uint64_t last;
    bool spike;
    bool captured;
};

/* The times at the two ends. With a time missing both are GA_UNKNOWN, and slices go by position. */
struct ga_change ga_chart_span(const struct ga_timeline *timeline);

void ga_chart_slice(const struct ga_timeline *timeline, struct ga_slice *slices, size_t count);

#define GA_CHART_STEPS 8

/* One character of a bar, from 0 to GA_CHART_STEPS high. */
const char *ga_chart_bar(int steps, bool unicode);

void ga_render_chart(struct ga_page *page, const struct ga_timeline *timeline);

#endif
