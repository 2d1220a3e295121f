/* A small assembly and its portable PDB, for tests and as seeds for fuzzing. */
#ifndef GA_SUPPORT_ASSEMBLY_BUILDER_H
#define GA_SUPPORT_ASSEMBLY_BUILDER_H

#include "base/text.h"

#define GA_EXAMPLE_PDB_GUID "0123456789abcdef"
#define GA_EXAMPLE_BUILD "the build's MVID"

/* Method 1 has lines 41 and 39 of /src/Cart.cs, with hidden code between them. Method 2 has "rows"
 * in slot 0 and, in an inner scope, "row" in slot 2. Method 5 has a closure in slot 0. With
 * `is_large`, indexes of methods, strings and blobs take four bytes. */
void ga_encode_example_pdb(struct ga_text *file, bool is_large);

/* Shop.Cart.Use adds to the list Shop.Cart._rows, in a statement with branches, and clears it. */
void ga_encode_example_assembly(struct ga_text *file, const struct ga_text *embedded_pdb_or_null);

/* A single-file program that has the assembly as shop.dll. */
void ga_encode_example_bundle(struct ga_text *file, const struct ga_text *assembly,
                              bool is_deflated);

#endif
