/* What the parts of the analysis share while it runs. */
#ifndef GA_ANALYSIS_ANALYSIS_CONTEXT_H
#define GA_ANALYSIS_ANALYSIS_CONTEXT_H

#include "analysis/chains/retention_paths.h"
#include "graph/column.h"
#include "rules/traits.h"

#include <string.h>

struct ga_analysis_context {
    struct ga_heap *heap;
    const struct ga_paths *paths; /* NULL in a census, which has no retention paths either */
    struct ga_traits traits;
    struct ga_retention_paths retention_paths;
    struct ga_names *names; /* the conclusions' */
};

/* An array of ids that are all GA_NONE, or NULL when memory runs out. */
static inline uint32_t *ga_analysis_context_new_ids(size_t count) {
    uint32_t *ids = ga_column_new(count, sizeof *ids);
    return ids ? memset(ids, 0xFF, count * sizeof *ids) : NULL;
}

#endif
