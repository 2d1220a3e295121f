/* The verdict as JSON. */
#ifndef GA_RENDER_JSON_LEAKS_H
#define GA_RENDER_JSON_LEAKS_H

#include "render/json/json.h"
#include "verdict/leaks.h"

void ga_render_leaks_json(struct ga_json *json, const struct ga_leaks *leaks);

/* For another command's result: the members "verdict", "reason" and "holders", with only the
 * holders that grow or churn. Given NULL, the first two are null. */
void ga_render_verdict_json(struct ga_json *json, const struct ga_leaks *leaks_or_null);

#endif
