/* A small portable PDB, for tests and as a seed for fuzzing. */
#ifndef GA_SUPPORT_PDB_BUILDER_H
#define GA_SUPPORT_PDB_BUILDER_H

#include "base/text.h"

#define GA_EXAMPLE_PDB_GUID "0123456789abcdef"

/* Method 2 has "rows" in slot 0 and, in an inner scope, "row" in slot 2. Method 5 has a closure in
 * slot 0. With `is_large`, indexes of methods, strings and blobs take four bytes. */
void ga_encode_example_pdb(struct ga_text *file, bool is_large);

#endif
