/* Puts each survivor in one share: that of its kind and of all the holders that reach it. */
#ifndef GA_ANALYSIS_HOLDERS_ATTRIBUTION_H
#define GA_ANALYSIS_HOLDERS_ATTRIBUTION_H

#include "analysis/holders/blame.h"
#include "analysis/holders/shares.h"

/* The shares come ranked, and borrow the survivors' tree. False when memory runs out. */
bool ga_attribution_run(const struct ga_survivors *survivors, const struct ga_blame *blame,
                        struct ga_shares *shares);

#endif
