/* The runtime's half of a spool, before names: see ga_runtime.walk. */
#ifndef GA_CLR_WALK_H
#define GA_CLR_WALK_H

#include "capture/runtime.h"
#include "clr/profiler/gc_state.h"
#include "clr/profiler/registry.h"

bool ga_clr_walk(unsigned version, const struct ga_clr_gc_state *gc_state,
                 const struct ga_clr_registry *registry, struct ga_walk *walk,
                 struct ga_error *error);

#endif
