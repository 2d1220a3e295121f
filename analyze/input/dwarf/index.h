/* One module's types by name, and its variables and functions by address. */
#ifndef GA_INPUT_DWARF_INDEX_H
#define GA_INPUT_DWARF_INDEX_H

#include "base/array.h"
#include "input/dwarf/entry.h"
#include "input/dwarf/file.h"

struct ga_dwarf_type {
    const char *name;
    Dwarf_Die entry; /* a typedef, or the definition of a struct, a union or a class */
};

/* Addresses are those of the file. Several symbols may have one, and a variable that the compiler
 * split has a symbol for each piece. */
struct ga_dwarf_symbol {
    uint64_t address;
    uint64_t size;
    uint64_t offset; /* of the piece in its variable */
    const char *name;
    const char *function; /* that declares this static, or NULL */
    bool is_external;
    bool has_entry; /* else it is from the ELF symbol table */
    Dwarf_Die entry;
};

typedef GA_ARRAY(struct ga_dwarf_symbol) ga_dwarf_symbols;

/* It points into the file, which has to stay open. */
struct ga_dwarf_index {
    GA_ARRAY(struct ga_dwarf_type) types; /* by name */
    ga_dwarf_symbols variables;           /* by address; the ELF symbol table's come first */
    ga_dwarf_symbols functions;
};

/* False when memory runs out. */
bool ga_dwarf_index_make(struct ga_dwarf_index *index, const struct ga_dwarf_file *file);

/* Each returns the first that matches, and how many do. For symbols, that is those with an entry if
 * there are any, and a function matches only at its start. */
const struct ga_dwarf_type *ga_dwarf_index_types(const struct ga_dwarf_index *index,
                                                 const char *name, size_t *count);
const struct ga_dwarf_symbol *ga_dwarf_index_symbols(const ga_dwarf_symbols *symbols,
                                                     uint64_t address, size_t *count);

void ga_dwarf_index_free(struct ga_dwarf_index *index);

#endif
