/* The report on one dump, and on many. */
#ifndef GA_RENDER_REPORT_H
#define GA_RENDER_REPORT_H

#include "dump/fleet.h"
#include "render/finding.h"

void ga_render_report(struct ga_page *page, const struct ga_report *report,
                      struct ga_detail detail);
void ga_render_report_json(struct ga_json *json, const struct ga_report *report);

/* These take a fleet that has been ranked. */
void ga_render_fleet(struct ga_page *page, const struct ga_fleet *fleet, struct ga_detail detail);
void ga_render_fleet_json(struct ga_json *json, const struct ga_fleet *fleet);

/* A few lines that name what to fix, for the end of a run. */
void ga_render_verdict(struct ga_page *page, const struct ga_fleet *fleet);

/* "Collection 66 (gen1) promoted 2.06 MB.", with no line end. */
void ga_render_collection(struct ga_page *page, const struct ga_report *report);

/* The member "unreadable". */
void ga_render_unreadable_json(struct ga_json *json, const struct ga_fleet *fleet);

#endif
