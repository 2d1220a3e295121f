#include "cli/verdict.h"

#include "analysis/chains/fold.h"
#include "cli/output.h"

bool ga_verdict_reach(struct ga_leaks *leaks, const struct ga_acceptance *acceptance_or_null,
                      bool full) {
    bool ok = ga_leaks_judge(leaks, acceptance_or_null);
    for (size_t i = 0; !full && i < leaks->holders.count; i++)
        ga_fold_chain(&leaks->holders.items[i].chain);
    return ok;
}

bool ga_verdict_tell_unreadable(const struct ga_leaks *leaks) {
    for (size_t i = 0; i < leaks->processes.unreadable.count; i++)
        ga_output_message("%s", leaks->processes.unreadable.items[i].message);
    return leaks->processes.unreadable.count > 0;
}
