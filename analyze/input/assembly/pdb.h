/* The names of local variables in a portable PDB (docs/design/specs/PortablePdb-Metadata.md in
 * dotnet/runtime). */
#ifndef GA_INPUT_ASSEMBLY_PDB_H
#define GA_INPUT_ASSEMBLY_PDB_H

#include "base/reader.h"

#define GA_PDB_GUID_SIZE 16

/* It points into the bytes that it was parsed from. */
struct ga_pdb {
    const uint8_t *guid; /* its assembly has the same one */
    struct ga_reader strings;
    struct ga_reader scopes;
    struct ga_reader variables;
    unsigned string_width; /* the bytes that an index takes */
    unsigned method_width;
    unsigned import_width;
    unsigned variable_width;
    unsigned constant_width;
};

/* False for a damaged file, or one of another format. */
bool ga_pdb_parse(const uint8_t *bytes, size_t length, struct ga_pdb *pdb);

/* The local in a slot of the method with this token. NULL for one that the compiler made up. */
const char *ga_pdb_local(const struct ga_pdb *pdb, uint32_t method, uint32_t slot);

#endif
