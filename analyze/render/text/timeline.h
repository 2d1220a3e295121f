/* The result of `timeline`. */
#ifndef GA_RENDER_TEXT_TIMELINE_H
#define GA_RENDER_TEXT_TIMELINE_H

#include "query/series/timeline.h"
#include "render/json/json.h"
#include "render/text/page.h"
#include "verdict/leaks.h"

/* The chart, the marked collections or with `all` every row, and what follows from them. */
void ga_render_timeline(struct ga_page *page, const struct ga_timeline *timeline,
                        const struct ga_leaks *leaks_or_null, bool all);
void ga_render_timeline_json(struct ga_json *json, const struct ga_timeline *timeline,
                             const struct ga_leaks *leaks_or_null);
void ga_render_timeline_csv(struct ga_text *out, const struct ga_timeline *timeline);

/* "Process 4242: 66 collections (...), paused for 1.2 s in all.", with no line end. */
void ga_render_timeline_title(struct ga_page *page, const struct ga_timeline *timeline);

/* The members of one item of "collections". */
void ga_render_moment_json(struct ga_json *json, const struct ga_timeline *timeline,
                           const struct ga_moment *moment);

/* Paragraphs on spikes, growth and gaps, each on one line. */
void ga_render_trend(struct ga_text *out, const struct ga_timeline *timeline);

/* The flags of `run` that the trend suggests, with a space before each word. */
void ga_render_trend_flags(struct ga_text *out, const struct ga_trend *trend);

#endif
