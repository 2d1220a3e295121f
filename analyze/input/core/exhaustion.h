/* Whether a core's process ran out of memory, and what its limit was. */
#ifndef GA_INPUT_CORE_EXHAUSTION_H
#define GA_INPUT_CORE_EXHAUSTION_H

#include "input/core/regions.h"

/* The limit on the heap, or GA_UNKNOWN. */
uint64_t ga_core_heap_limit(const struct ga_core_memory *memory,
                            const struct ga_core_collector *collector);

/* The first struct ga_dac_thread whose last exception is an OutOfMemoryException, or NULL. */
const struct ga_dac_thread *ga_core_exhausted_thread(const struct ga_dac *dac,
                                                     const struct ga_pages *threads);

#endif
