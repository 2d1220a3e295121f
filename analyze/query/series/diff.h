/* Two dumps compared, from their small tables alone. */
#ifndef GA_QUERY_SERIES_DIFF_H
#define GA_QUERY_SERIES_DIFF_H

#include "analysis/trends/comparison.h"
#include "query/reports/report.h"
#include "query/series/allocators.h"

struct ga_diff {
    struct ga_report reports[GA_SIDE_COUNT];
    struct ga_comparison comparison;
    ga_allocator_list allocators; /* empty unless both have samples of allocations */
    struct ga_names names;
};

/* Unless `full`, the chains are folded. */
bool ga_diff_read(const struct ga_source sources[GA_SIDE_COUNT], bool full, struct ga_diff *diff,
                  struct ga_error *error);
void ga_diff_free(struct ga_diff *diff);

/* From the dump in which the holder is larger. */
static inline struct ga_lines ga_diff_lines(const struct ga_diff *diff,
                                            const struct ga_holder_change *holder) {
    return ga_line_table_find(&diff->reports[holder->side].conclusions.lines, holder->holder);
}

/* Whether the dump given as the old one was captured after the other, from the same process. */
bool ga_diff_is_reversed(const struct ga_diff *diff);

#endif
