/* A chain in the making: objects and the fields between them. It folds what repeats and drops what
 * is too long as it grows, in either direction, so that a path of any length takes fixed space. */
#ifndef GA_ANALYSIS_CHAINS_CHAIN_BUILDER_H
#define GA_ANALYSIS_CHAINS_CHAIN_BUILDER_H

#include "analysis/finding.h"

#define GA_CHAIN_BUILDER_CAPACITY 128

struct ga_chain_builder {
    struct ga_link links[GA_CHAIN_BUILDER_CAPACITY];
    size_t count;
    bool upward; /* links are being added from the bottom up */
};

/* At most two links of a chain have flags. */
void ga_chain_builder_add(struct ga_chain_builder *builder, ga_object_id object, ga_type_id type,
                          ga_field_id field, uint32_t flags);
void ga_chain_builder_add_end(struct ga_chain_builder *builder, ga_object_id object,
                              ga_type_id type);
void ga_chain_builder_add_gap(struct ga_chain_builder *builder);

/* Turns a chain that was built upward, so that it can go on downward. */
void ga_chain_builder_reverse(struct ga_chain_builder *builder);

/* Cuts a long chain down to its ends and the surroundings of the links that have flags. */
void ga_chain_builder_shorten(struct ga_chain_builder *builder);

#endif
