/* An object of a collectible type keeps that type's LoaderAllocator object alive, by an edge that
 * no field stores. This finds that object. */
#ifndef GA_DOTNET_WALK_LOADERS_H
#define GA_DOTNET_WALK_LOADERS_H

#include "dotnet/walk/scan.h"

/* Looks at every collectible class. It reads the heap, so it comes before the walk of the objects.
 */
void ga_clr_loaders_find(struct ga_clr_scan *scan);

/* 0 for a class that is not collectible, or whose loader is gone or was not found. */
uint64_t ga_clr_loader_of(struct ga_clr_scan *scan, ga_clr_class class);

#endif
