/* A retention chain, from its root down. */
#ifndef GA_RENDER_TEXT_CHAIN_H
#define GA_RENDER_TEXT_CHAIN_H

#include "analysis/finding.h"
#include "render/json/json.h"
#include "render/text/page.h"

/* Without `full`, the middle of a very long chain is left out, and counted. */
void ga_render_chain(struct ga_page *page, const ga_chain *chain, bool full);

/* The member "chain". */
void ga_render_chain_json(struct ga_json *json, const ga_chain *chain);

/* A step's type or root, in short, with the method that it calls. */
void ga_render_step_type(struct ga_page *page, const struct ga_step *step);

/* How many steps from `index` on may be left out: those with no mark, away from the ends. */
size_t ga_chain_skippable(const ga_chain *chain, size_t index, size_t kept_at_ends);

#endif
