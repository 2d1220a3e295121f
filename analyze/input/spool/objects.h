/* Makes the heap's objects from a spool's, with their generations before and after. */
#ifndef GA_INPUT_SPOOL_OBJECTS_H
#define GA_INPUT_SPOOL_OBJECTS_H

#include "input/spool/records.h"

/* Sorts the records' regions and survivors. False when memory runs out. */
bool ga_spool_objects_make(struct ga_spool_records *records, struct ga_heap *heap);

/* A census takes the types and the sizes last, when the addresses have made room for them. */
bool ga_spool_objects_replace_addresses(const struct ga_spool_records *records,
                                        struct ga_heap *heap);

#endif
