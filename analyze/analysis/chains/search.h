/* The path by which each live object is explained: a shortest one from a root, but where that would
 * hide the field to change. docs/findings.md lists those places. */
#ifndef GA_ANALYSIS_CHAINS_SEARCH_H
#define GA_ANALYSIS_CHAINS_SEARCH_H

#include "analysis/analysis_context.h"

struct ga_search_step {
    ga_object_id object;
    struct ga_edge edge;
};

/* Takes the next few, in order. False stops the search. */
typedef bool ga_search_visitor(void *argument, const struct ga_search_step *steps, size_t count);

/* Visits each live object once, after the source of its edge. With `dead_holders` it goes on to the
 * old garbage that points at survivors, which has no edge, and to those survivors. It uses neither
 * sizes nor paths, and borrows a bit an object. False when memory runs out or the visitor stops. */
bool ga_search_run(const struct ga_analysis_context *context, bool dead_holders,
                   ga_search_visitor *visit, void *argument);

#endif
