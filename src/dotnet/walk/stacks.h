/* The runtime does not report a byref into an object of an older generation, even one to its start,
 * and the compiler may keep a local in no other form. This writes the words on the threads' stacks
 * that point into the heap, so that such an object is not taken for garbage. */
#ifndef GA_DOTNET_WALK_STACKS_H
#define GA_DOTNET_WALK_STACKS_H

#include "dotnet/walk/scan.h"

void ga_clr_stacks_write(struct ga_clr_scan *scan);

#endif
