/* Names from debug information, for the spool of a runtime that is written in C. It never guesses:
 * what it cannot name for certain stays an offset, with a warning. */
#ifndef GA_INPUT_DWARF_NAMES_H
#define GA_INPUT_DWARF_NAMES_H

#include "input/spool/records.h"

struct ga_dwarf;

/* Names the records' labels that are addresses. The heap's types must have been made, and both must
 * outlive the result. NULL when memory runs out. */
struct ga_dwarf *ga_dwarf_open(struct ga_spool_records *records, struct ga_heap *heap);

/* The heap's field for the member at an offset of this type's objects, or GA_NONE. */
ga_field_id ga_dwarf_field(struct ga_dwarf *dwarf, ga_type_id type, uint64_t offset);

/* Frees it; NULL is allowed. False if memory ever ran out. */
bool ga_dwarf_close(struct ga_dwarf *dwarf);

#endif
