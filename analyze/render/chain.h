/* A retention chain, from its root down. */
#ifndef GA_RENDER_CHAIN_H
#define GA_RENDER_CHAIN_H

#include "findings/finding.h"
#include "render/json.h"
#include "render/page.h"

/* Without `full`, the middle of a very long chain is left out, and counted. */
void ga_render_chain(struct ga_page *page, const ga_chain *chain, bool full);

/* The member "chain". */
void ga_render_chain_json(struct ga_json *json, const ga_chain *chain);

#endif
