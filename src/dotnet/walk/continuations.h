/* From .NET 11 on, a method compiled for runtime async has no state machine. While it is suspended,
 * its variables are in a continuation: an object whose class has no metadata, and is shared by all
 * methods with the same layout. So the walk makes a type of each class and suspension point. */
#ifndef GA_DOTNET_WALK_CONTINUATIONS_H
#define GA_DOTNET_WALK_CONTINUATIONS_H

#include "dotnet/walk/scan.h"

bool ga_clr_is_continuation(struct ga_peek *peek, ga_clr_class class);

/* The number of a GA_CLR_KEY_CONTINUATION. */
uint32_t ga_clr_continuation_type(struct ga_clr_scan *scan, uint64_t object, ga_clr_class class);

#endif
