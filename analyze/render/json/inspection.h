/* The JSON of `inspect`. */
#ifndef GA_RENDER_JSON_INSPECTION_H
#define GA_RENDER_JSON_INSPECTION_H

#include "query/objects/inspection.h"
#include "query/objects/values.h"
#include "render/json/json.h"

void ga_render_inspection_json(struct ga_json *json, const struct ga_inspection *inspection,
                               const struct ga_value_summary *values);

#endif
