/* A heap's live bytes by chain, as a profile for pprof and the services that take its format. */
#ifndef GA_RENDER_HEAP_PPROF_H
#define GA_RENDER_HEAP_PPROF_H

#include "analysis/chains/chain_tree.h"
#include "base/text.h"
#include "query/reports/report.h"

/* The stacks are the chains of ga_render_folded, so a frame's cumulative bytes are what is retained
 * through it. `out` gets bytes that are no text. */
void ga_render_heap_pprof(struct ga_text *out, const struct ga_report *report,
                          const ga_chain_tree *tree, bool full);

#endif
