/* The result of `inspect`. */
#ifndef GA_RENDER_TEXT_INSPECTION_H
#define GA_RENDER_TEXT_INSPECTION_H

#include "query/objects/inspection.h"
#include "query/objects/values.h"
#include "render/text/page.h"

void ga_render_inspection(struct ga_page *page, const struct ga_inspection *inspection,
                          const struct ga_value_summary *values);

#endif
