/* A heap's live bytes by chain, as the folded stacks that flame graph viewers read. */
#ifndef GA_RENDER_FOLDED_H
#define GA_RENDER_FOLDED_H

#include "analysis/chains/chain_tree.h"
#include "base/text.h"

/* One line for each chain: its frames, separated by ';', and the bytes of its own objects. A frame
 * is a root, a holder or a type. Unless `full`, a collection's insides count as the collection. */
void ga_render_folded(struct ga_text *out, const ga_chain_tree *tree, bool full);

struct ga_folded_chain {
    const char *const *names; /* innermost first */
    size_t count;
    uint64_t objects;
    uint64_t bytes;
};

/* The same chains, for another format. False when memory runs out. */
typedef void ga_folded_visitor(const struct ga_folded_chain *chain, void *context);
bool ga_folded_visit(const ga_chain_tree *tree, bool full, ga_folded_visitor *visit, void *context);

/* One line, from names that are innermost first. */
void ga_render_folded_line(struct ga_text *out, const char *const *names, size_t count,
                           uint64_t value);

#endif
