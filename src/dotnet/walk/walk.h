/* The runtime's half of a spool, before names: see ga_runtime.walk. */
#ifndef GA_DOTNET_WALK_WALK_H
#define GA_DOTNET_WALK_WALK_H

#include "capture/runtime.h"
#include "dotnet/gc_state.h"
#include "dotnet/registry.h"

bool ga_clr_walk(unsigned version, const struct ga_clr_gc_state *gc_state,
                 const struct ga_clr_registry *registry, struct ga_walk *walk,
                 struct ga_error *error);

#endif
