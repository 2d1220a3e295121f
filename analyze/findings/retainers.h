/* The holders that retain most of the whole heap. No object counts for two of them. */
#ifndef GA_FINDINGS_RETAINERS_H
#define GA_FINDINGS_RETAINERS_H

#include "findings/shares.h"
#include "findings/sites.h"
#include "graph/dominators.h"

/* Gives the largest, ranked. False when memory runs out. */
bool ga_retainers_find(struct ga_sites *sites, const struct ga_dominators *dominators,
                       struct ga_shares *shares);

#endif
