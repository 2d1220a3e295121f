/* The results of `types`, `edges` and `why`. */
#ifndef GA_RENDER_TEXT_LISTS_H
#define GA_RENDER_TEXT_LISTS_H

#include "query/objects/edge_list.h"
#include "query/objects/why.h"
#include "render/text/finding.h"

void ga_render_types(struct ga_page *page, const struct ga_type_list *list, bool all);
void ga_render_types_json(struct ga_json *json, const struct ga_type_list *list);

void ga_render_edges(struct ga_page *page, const struct ga_edge_list *list);
void ga_render_edges_json(struct ga_json *json, const struct ga_edge_list *list);

void ga_render_why(struct ga_page *page, const struct ga_why *why, struct ga_detail detail);
void ga_render_why_json(struct ga_json *json, const struct ga_why *why);

#endif
