/* Makes up for what .nettrace and .gcdump files do not say about roots. Each function is false when
 * memory runs out. */
#ifndef GA_INPUT_COMMON_FOREIGN_ROOTS_H
#define GA_INPUT_COMMON_FOREIGN_ROOTS_H

#include "graph/heap.h"

/* For a heap that has no garbage: gives "no reported root" to what no root reaches. */
bool ga_foreign_root_the_rest(struct ga_heap *heap);

/* For a heap in the middle of a collection of `gen`: flags what roots and older objects reach, and
 * gives "no reported root" to the older objects that point at it with no root of their own. */
bool ga_foreign_find_survivors(struct ga_heap *heap, unsigned gen);

#endif
