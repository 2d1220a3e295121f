/* Ties a spool's charges to the heap's objects, and its threads to their methods. */
#ifndef GA_INPUT_SPOOL_CHARGES_H
#define GA_INPUT_SPOOL_CHARGES_H

#include "input/spool/members.h"

/* It frees the records' charges. False when memory runs out. */
bool ga_spool_charges_make(struct ga_spool_records *records, const struct ga_spool_members *members,
                           struct ga_heap *heap);

#endif
