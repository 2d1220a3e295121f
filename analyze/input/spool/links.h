/* Makes the heap's objects, and connects them: references, roots and delegates' methods. */
#ifndef GA_INPUT_SPOOL_LINKS_H
#define GA_INPUT_SPOOL_LINKS_H

#include "input/spool/records.h"

/* The references that the heap will have at most, the hidden ones among them. */
uint64_t ga_spool_links_count(const struct ga_spool_records *records);

/* The types must have been made. False when memory runs out. */
bool ga_spool_links_make(struct ga_spool_records *records, struct ga_heap *heap);

#endif
