/* Finds the method that a delegate calls. */
#ifndef GA_DOTNET_WALK_DELEGATES_H
#define GA_DOTNET_WALK_DELEGATES_H

#include "dotnet/walk/scan.h"

/* Judges without names, as the walk has none: naming confirms it. */
bool ga_clr_looks_like_delegate(struct ga_peek *peek, ga_clr_class class);

/* The method's label; GA_NONE for a multicast delegate, or one that calls native code. */
uint32_t ga_clr_delegate_label(struct ga_clr_scan *scan, const uint8_t *object);

#endif
