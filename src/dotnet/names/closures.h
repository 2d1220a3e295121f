/* Finds the source method of a closure, whose own name has only that method's ordinal. */
#ifndef GA_DOTNET_NAMES_CLOSURES_H
#define GA_DOTNET_NAMES_CLOSURES_H

#include "dotnet/names/metadata.h"

/* A lambda or a local function of the same source method, "<Load>b__0". NULL for a type that is no
 * closure, or if there is none. `name` is the type's. */
const char *ga_clr_closures_method(struct ga_clr_metadata *metadata, ga_clr_module module,
                                   ga_clr_token type, const char *name);

#endif
