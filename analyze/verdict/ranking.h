/* What stands out across several dumps. */
#ifndef GA_VERDICT_RANKING_H
#define GA_VERDICT_RANKING_H

#include "query/reports/report_set.h"

#define GA_MOST_SUSPECTS 3

struct ga_suspects {
    const struct ga_ranked *items[GA_MOST_SUSPECTS];
    bool is_retainer[GA_MOST_SUSPECTS];
    size_t count;
};

/* Ranks what recurs first, then by size, and the normal findings last. Call it once, after the last
 * dump is added. */
bool ga_ranking_make(struct ga_report_set *set);

/* The few that are worth naming at the end of a run: all kinds, or only needless promotion. */
struct ga_suspects ga_ranking_suspects(const struct ga_report_set *set, bool only_needless);

/* Whether start-up used up the captures: from `first` on, a threshold took the first collection of
 * each process, though they went on to make more, this many in all. */
bool ga_ranking_saw_only_start_up(const struct ga_report_set *set, size_t first,
                                  uint64_t collections);

#endif
