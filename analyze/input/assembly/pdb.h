/* The lines and the names of local variables in a portable PDB
 * (docs/design/specs/PortablePdb-Metadata.md in dotnet/runtime). */
#ifndef GA_INPUT_ASSEMBLY_PDB_H
#define GA_INPUT_ASSEMBLY_PDB_H

#include "base/text.h"
#include "input/assembly/metadata.h"

/* False for a damaged file, or one of another format. */
bool ga_pdb_parse(struct ga_reader bytes, struct ga_metadata *pdb);

/* The local in a slot of a method. NULL for one that the compiler made up. */
const char *ga_pdb_local(const struct ga_metadata *pdb, ga_token method, uint32_t slot);

/* The first line of the statement that has this offset of a method's IL, or 0. With a line, it
 * appends the path of the source file, which need not be UTF-8. */
uint32_t ga_pdb_line(const struct ga_metadata *pdb, ga_token method, uint32_t offset,
                     struct ga_text *file);

#endif
