/* The large old arrays that a young collection has to scan. */
#ifndef GA_ANALYSIS_SUMMARIES_SCANNED_H
#define GA_ANALYSIS_SUMMARIES_SCANNED_H

#include "analysis/holders/blame.h"

/* An array with fewer reference slots is scanned in no time. */
#define GA_SCANNED_MIN_SLOTS 10000

/* Fills conclusions->scanned_arrays. False when memory runs out. */
bool ga_scanned_list(const struct ga_survivors *survivors, const struct ga_blame *blame,
                     struct ga_conclusions *conclusions);

#endif
