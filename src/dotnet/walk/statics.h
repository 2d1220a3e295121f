/* Writes the slot of every static and thread static that holds an object. */
#ifndef GA_DOTNET_WALK_STATICS_H
#define GA_DOTNET_WALK_STATICS_H

#include "dotnet/walk/scan.h"

/* Needs the loaders, and reads the heap. */
void ga_clr_statics_write(struct ga_clr_scan *scan);

#endif
