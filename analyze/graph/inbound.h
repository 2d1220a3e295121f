/* Every reference, in order of its target. */
#ifndef GA_GRAPH_INBOUND_H
#define GA_GRAPH_INBOUND_H

#include "graph/heap.h"

/* `slot` is the reference's position among those of its source. False stops the visit. */
typedef bool ga_inbound_visitor(void *context, ga_object_id target, ga_object_id source,
                                uint32_t slot);

/* Visits in order of target, source and slot. It borrows 4 bytes an object, and the larger of 8
 * bytes an object and 2 a reference. False when memory runs out or the visitor stops it. */
bool ga_inbound_visit(const struct ga_heap *heap, ga_inbound_visitor *visit, void *context);

#endif
