/* Questions about one entry of debug information. Each has an answer for a damaged entry too. */
#ifndef GA_INPUT_DWARF_ENTRY_H
#define GA_INPUT_DWARF_ENTRY_H

#include "base/text.h"

#include <dwarf.h>
#include <elfutils/libdw.h>

/* Its type as it is written. False if it has none. */
bool ga_dwarf_entry_type(Dwarf_Die *entry, Dwarf_Die *type);

/* Takes typedefs and qualifiers off a type. False if nothing is left. */
bool ga_dwarf_entry_peel(Dwarf_Die *type);

/* In bytes; 0 if it is not known. */
uint64_t ga_dwarf_entry_size(Dwarf_Die *type);

/* Whether it is a struct, a union or a class. */
bool ga_dwarf_entry_has_members(Dwarf_Die *type);

/* The offset of a member or a base class. False for what takes no whole bytes at a fixed place: a
 * bit field, a static member, a virtual base, a method. */
bool ga_dwarf_entry_offset(Dwarf_Die *member, uint64_t *offset);

/* Adds the path of the file that declares it, and returns the line. 0 if either is not known. */
uint32_t ga_dwarf_entry_place(Dwarf_Die *entry, struct ga_text *path);

#endif
