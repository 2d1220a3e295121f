/* Walks the heap's memory directly, and writes every object with its references. */
#ifndef GA_DOTNET_WALK_OBJECTS_H
#define GA_DOTNET_WALK_OBJECTS_H

#include "dotnet/walk/scan.h"

/* In a clone, it gives the heap's pages back as it goes, so nothing may read them afterwards. */
bool ga_clr_objects_write(struct ga_clr_scan *scan, struct ga_error *error);

#endif
