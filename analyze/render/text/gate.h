/* The result of `check`. */
#ifndef GA_RENDER_TEXT_GATE_H
#define GA_RENDER_TEXT_GATE_H

#include "render/json/json.h"
#include "render/text/page.h"
#include "verdict/gate.h"

void ga_render_gate(struct ga_page *page, const struct ga_gate *gate);
void ga_render_gate_json(struct ga_json *json, const struct ga_gate *gate);

#endif
