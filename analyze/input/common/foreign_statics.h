/* The statics of .nettrace and .gcdump files. */
#ifndef GA_INPUT_COMMON_FOREIGN_STATICS_H
#define GA_INPUT_COMMON_FOREIGN_STATICS_H

#include "graph/heap.h"

/* "Shop.Catalog.Rows", or "Rows" with no owner, from the heap's pool. NULL when memory runs out. */
const char *ga_foreign_static_name(struct ga_heap *heap, const char *owner, const char *field);

/* After the last root is added. Tells statics of one name apart by their types, and marks the
 * references from the runtime's own arrays of statics, which would look like second holders.
 * False when memory runs out. */
bool ga_foreign_settle_statics(struct ga_heap *heap);

#endif
