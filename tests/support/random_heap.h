/* Seeded random heaps for property tests. */
#ifndef GA_SUPPORT_RANDOM_HEAP_H
#define GA_SUPPORT_RANDOM_HEAP_H

#include "support/heap_builder.h"
#include "support/test.h"

/* Fills an empty builder and finishes it. The heap has cycles, lists, shared objects, garbage,
 * delegates, ignored references, every kind of root and every generation; how much of each varies
 * from call to call. It is as a gen0 or gen1 collection leaves it: every survivor is reached from a
 * reported root or from an older object. */
struct ga_heap *ga_random_heap(struct ga_builder *builder, struct ga_random *random,
                               uint32_t object_count);

#endif
