/* The handles and the stacks of a core's process. */
#ifndef GA_INPUT_CORE_ROOTS_H
#define GA_INPUT_CORE_ROOTS_H

#include "capture/runtime.h"
#include "dotnet/gc_state.h"
#include "input/core/dac.h"

/* Adds them to a state that has its regions. A pointer into the middle of an object goes straight
 * to the walk's spool. False if the handles cannot be listed. */
bool ga_core_roots_read(const struct ga_dac *dac, const struct ga_pages *threads,
                        struct ga_clr_gc_state *state, struct ga_walk *walk);

#endif
