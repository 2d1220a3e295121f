/* What the HTML page shows of one whole heap, read from a dump's small tables. */
#ifndef GA_QUERY_REPORTS_OVERVIEW_H
#define GA_QUERY_REPORTS_OVERVIEW_H

#include "analysis/trends/comparison.h"
#include "query/objects/why.h"
#include "query/open.h"
#include "query/series/timeline.h"

/* A row of dominator_groups. */
struct ga_dominator_row {
    uint32_t parent; /* an earlier row, or GA_NONE */
    const char *type;
    const char *holder; /* may be NULL */
    uint64_t objects;
    uint64_t bytes;
    uint64_t retained;
};

struct ga_overview {
    struct ga_timeline timeline;
    struct ga_type_list types;
    GA_ARRAY(struct ga_why) instances;
    GA_ARRAY(struct ga_dominator_row) dominators;
    struct ga_names names;
};

/* `instances` starts with the types that grew most if there are `changes`, and else the largest.
 * Then come those that retain most, of all types and of the user's. */
bool ga_overview_read(struct ga_source source, const ga_type_changes *changes_or_null, bool full,
                      struct ga_overview *overview, struct ga_error *error);
void ga_overview_free(struct ga_overview *overview);

#endif
