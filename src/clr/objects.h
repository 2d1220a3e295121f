/* Walks the heap's memory directly, and writes every object with its references. */
#ifndef GA_CLR_OBJECTS_H
#define GA_CLR_OBJECTS_H

#include "clr/scan.h"

/* In a clone, it gives the heap's pages back as it goes, so nothing may read them afterwards. */
bool ga_clr_objects_write(struct ga_clr_scan *scan, struct ga_error *error);

#endif
