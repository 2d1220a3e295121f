/* Memory and pauses, as JSON. */
#ifndef GA_RENDER_JSON_MEMORY_H
#define GA_RENDER_JSON_MEMORY_H

#include "query/reports/report.h"
#include "render/json/json.h"
#include "verdict/symptoms.h"

void ga_render_memory_json(struct ga_json *json, const struct ga_report *report);

/* The members "rss_bytes" and "parts". */
void ga_render_parts_json(struct ga_json *json, const ga_account_list *accounts);

/* The items of "pauses". */
void ga_render_causes_json(struct ga_json *json, const struct ga_symptoms *symptoms);

/* The member "excesses". */
void ga_render_excesses_json(struct ga_json *json, const struct ga_symptoms *symptoms);

#endif
