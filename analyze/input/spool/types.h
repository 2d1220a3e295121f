/* Makes the heap's types from a spool's, one for one, with their source names. */
#ifndef GA_INPUT_SPOOL_TYPES_H
#define GA_INPUT_SPOOL_TYPES_H

#include "input/spool/records.h"

/* False when memory runs out. */
bool ga_spool_types_make(const struct ga_spool_records *records, struct ga_heap *heap);

#endif
