/* The profile in a spool, and the objects that its live samples stand for. */
#ifndef GA_INPUT_SPOOL_SAMPLES_H
#define GA_INPUT_SPOOL_SAMPLES_H

#include "input/spool/records.h"

/* Fills heap->profile. A profile that cannot be read is a warning, since the heap is worth having
 * without it. False when memory runs out. */
bool ga_spool_samples_make(const struct ga_spool_records *records, struct ga_heap *heap);

#endif
