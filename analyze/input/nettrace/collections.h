/* The collections in a trace, with the figures that TraceEvent and PerfView give them. */
#ifndef GA_INPUT_NETTRACE_COLLECTIONS_H
#define GA_INPUT_NETTRACE_COLLECTIONS_H

#include "graph/heap.h"
#include "input/nettrace/events.h"

/* Fills heap->collections, in order of number. False when memory runs out. */
bool ga_trace_collections(const struct ga_trace *trace, struct ga_heap *heap);

#endif
