/* Names what lies at an offset of a C type: "stats.recent[].text". Array indexes are left out, so
 * that all elements are one field. Where a union has several members that could be a reference, all
 * are named: "as.{list|table}". */
#ifndef GA_INPUT_DWARF_PATH_H
#define GA_INPUT_DWARF_PATH_H

#include "input/dwarf/entry.h"

/* Offsets in an array that have the same name: `start` + n x `stride`, below `end`. */
struct ga_dwarf_run {
    uint64_t start;
    uint64_t end;
    uint64_t stride;
};

struct ga_dwarf_path {
    struct ga_text name; /* each member after a dot; empty if the type itself is the reference */
    bool has_member;
    Dwarf_Die member;        /* the first on the path */
    struct ga_dwarf_run run; /* its stride is 0 outside of arrays */
};

/* False if no pointer or integer starts there. An array of no or one element at the end of the type
 * goes on past its declared length. The caller frees `name`, and looks at its `failed`. */
bool ga_dwarf_path_find(Dwarf_Die *type, uint64_t offset, struct ga_dwarf_path *path);

#endif
