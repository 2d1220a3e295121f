/* Where a core's objects are, and which of them wait for their finalizers. */
#ifndef GA_INPUT_CORE_REGIONS_H
#define GA_INPUT_CORE_REGIONS_H

#include "dotnet/gc_state.h"
#include "input/core/dac.h"

struct ga_core_collector {
    bool is_server;
    uint64_t reserved_bytes; /* the range of addresses that its regions come from; 0 if it has
                                segments */
};

/* Fills the state's regions, without the gaps that threads have yet to fill, and adds those roots.
 * Refuses a core that lacks part of the heap, or that was taken during a collection. */
bool ga_core_regions_read(const struct ga_dac *dac, const struct ga_pages *threads,
                          struct ga_clr_gc_state *state, struct ga_core_collector *collector,
                          struct ga_error *error);

#endif
