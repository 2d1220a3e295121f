/* The report on one dump, and on many. */
#ifndef GA_RENDER_TEXT_REPORT_H
#define GA_RENDER_TEXT_REPORT_H

#include "query/reports/report_set.h"
#include "render/text/finding.h"
#include "verdict/leaks.h"

void ga_render_report(struct ga_page *page, const struct ga_report *report,
                      struct ga_detail detail);
void ga_render_report_json(struct ga_json *json, const struct ga_report *report);

/* These take a set that has been ranked. */
void ga_render_report_set(struct ga_page *page, const struct ga_report_set *set,
                          struct ga_detail detail);
void ga_render_report_set_json(struct ga_json *json, const struct ga_report_set *set,
                               const struct ga_leaks *leaks_or_null);

/* "In 3 dumps, ..." and "In 2 of 3 dumps, ...", with no line end. */
void ga_render_set_title(struct ga_page *page, const struct ga_report_set *set);
void ga_render_occurrences(struct ga_page *page, const struct ga_report_set *set,
                           const struct ga_ranked *ranked, bool is_retainer);

/* A few lines on what the captures held, for the end of a run that has no verdict. */
void ga_render_suspects(struct ga_page *page, const struct ga_report_set *set);

/* The same for a healthy run: only what need not have been promoted, and nothing if there is none.
 */
void ga_render_needless_spikes(struct ga_page *page, const struct ga_report_set *set);

/* "Collection 66 (gen1) promoted 2.06 MB.", with no line end. */
void ga_render_collection(struct ga_page *page, const struct ga_report *report);

/* The members "warnings" and "warning_kinds". */
void ga_render_warnings_json(struct ga_json *json, const ga_warning_list *warnings);

/* The member "unreadable". */
void ga_render_unreadable_json(struct ga_json *json, const struct ga_unreadable *items,
                               size_t count);

#endif
