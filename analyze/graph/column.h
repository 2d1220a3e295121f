/* Arrays with an item for every object or reference. */
#ifndef GA_GRAPH_COLUMN_H
#define GA_GRAPH_COLUMN_H

#include <stddef.h>

/* Like calloc, and freed with free, but never NULL for no items. A large array asks for huge pages,
 * which saves most of the cost of touching it and of jumping about in it. */
void *ga_column_new(size_t count, size_t item_size);

#endif
