/* Finds the definitions of a C type that a host named. */
#ifndef GA_INPUT_DWARF_TYPES_H
#define GA_INPUT_DWARF_TYPES_H

#include "input/dwarf/modules.h"

struct ga_dwarf_definition {
    Dwarf_Die type;
    uint64_t signature; /* the same for copies of one definition in several units */
};

typedef GA_ARRAY(struct ga_dwarf_definition) ga_dwarf_definitions;

/* Adds each different definition that could be meant. It warns if there is none.
 *
 * The module that named the type is asked first. Others are asked only if it has debug information
 * and no such type, since their types of that name may have nothing to do with it. */
void ga_dwarf_types_find(struct ga_dwarf_modules *modules, const struct ga_type_record *record,
                         ga_dwarf_definitions *definitions);

/* "struct node" for "list.c:struct node". */
const char *ga_dwarf_types_without_file(const char *c_name);

#endif
