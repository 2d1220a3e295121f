/* For GENAWARE_VALUES: the first bytes of each object. Which of them are values is only known once
 * the types have their names; see dotnet/names/primitives.h. */
#ifndef GA_DOTNET_WALK_CONTENTS_H
#define GA_DOTNET_WALK_CONTENTS_H

#include "dotnet/walk/scan.h"

/* Comes before the objects are written, which gives their pages back. Past the walk's limit it
 * takes only large objects, which are few, and are the tables of the large collections. */
void ga_clr_contents_write(struct ga_clr_scan *scan);

#endif
