/* What the user is told about a trace: why it has no heap, and what it has lost. */
#ifndef GA_INPUT_NETTRACE_MESSAGES_H
#define GA_INPUT_NETTRACE_MESSAGES_H

#include "input/nettrace/objects.h"

/* Each sets the error, and is false. */
bool ga_trace_fail_without(const struct ga_trace *trace, const struct ga_heap *heap,
                           bool wanted_heap, struct ga_error *error);
bool ga_trace_fail_on_choice(const struct ga_trace *trace, const ga_walk_list *walks,
                             struct ga_error *error);

/* Each adds warnings, and is false when memory runs out. */
bool ga_trace_warn_of_losses(const struct ga_trace *trace, struct ga_heap *heap);
bool ga_trace_warn_of_walk(const struct ga_trace *trace, const struct ga_traced_walk *walk,
                           const struct ga_walk_gaps *gaps, struct ga_heap *heap);
bool ga_trace_warn_of_choice(const struct ga_trace *trace, const ga_walk_list *walks, size_t chosen,
                             struct ga_heap *heap);

#endif
