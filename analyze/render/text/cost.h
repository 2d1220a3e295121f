/* What the collector has cost, in a report and in a timeline. */
#ifndef GA_RENDER_TEXT_COST_H
#define GA_RENDER_TEXT_COST_H

#include "analysis/trends/cost.h"
#include "render/json/json.h"

/* One sentence with no line end, or nothing if no pause is known. */
void ga_render_cost(struct ga_text *out, const struct ga_cost *cost);

/* The member "collector". */
void ga_render_cost_json(struct ga_json *json, const struct ga_cost *cost);

#endif
