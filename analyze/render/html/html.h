/* Self-contained pages of less than 5 MB. Each is the sources in web/ around one JSON value, which
 * only they read. */
#ifndef GA_RENDER_HTML_HTML_H
#define GA_RENDER_HTML_HTML_H

#include "base/text.h"
#include "query/reports/overview.h"
#include "query/reports/report_set.h"
#include "query/series/diff.h"
#include "verdict/leaks.h"

/* The set has been ranked. The overview is of `report`, which is one of its dumps. */
void ga_render_report_html(struct ga_text *out, const struct ga_report_set *set,
                           const struct ga_report *report, const struct ga_overview *overview,
                           const struct ga_leaks *leaks_or_null);

/* The overview is of the new dump. */
void ga_render_diff_html(struct ga_text *out, const struct ga_diff *diff,
                         const struct ga_overview *overview);

void ga_render_timeline_html(struct ga_text *out, const struct ga_timeline *timeline,
                             const struct ga_leaks *leaks_or_null);

#endif
