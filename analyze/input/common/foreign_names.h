/* Reads the type names of .nettrace and .gcdump files, and writes them as our own captures do. */
#ifndef GA_INPUT_COMMON_FOREIGN_NAMES_H
#define GA_INPUT_COMMON_FOREIGN_NAMES_H

#include "base/text.h"
#include "graph/heap.h"

/* Turns a .gcdump's "List<Shop.Row>[] (Bytes > 1K)" into the runtime's "List[Shop.Row][]". */
void ga_foreign_name_from_gcdump(const char *name, struct ga_text *text);

/* From the runtime's "Shop.Cache`1+Entry[Shop.Row][]", sets the type's name to
 * "Shop.Cache<Shop.Row>+Entry[]", and its method and flags. A name of no such form stays as it is.
 * False when memory runs out. */
bool ga_foreign_name_type(const char *name, struct ga_names *names, struct ga_type *type);

#endif
