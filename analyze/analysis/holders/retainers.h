/* The holders that retain most of the whole heap. No object counts for two of them. */
#ifndef GA_ANALYSIS_HOLDERS_RETAINERS_H
#define GA_ANALYSIS_HOLDERS_RETAINERS_H

#include "analysis/holders/holder_paths.h"
#include "analysis/holders/shares.h"
#include "graph/dominators.h"

/* Gives the largest, ranked. False when memory runs out. */
bool ga_retainers_find(struct ga_holder_paths *holder_paths, const struct ga_dominators *dominators,
                       struct ga_shares *shares);

#endif
