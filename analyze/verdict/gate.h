/* The gate for CI: whether there is a leak, or more than a limit is held. docs/ci.md has the rules.
 *
 * The heap has grown by half at a capture for growth, so a retainer of under a tenth of it is not
 * the main cause. Leaving those out keeps a framework's fixed tables from failing a small limit.
 * Retainers on stacks or in other captures never count, nor does the dump of a confirmed leak,
 * which the censuses measure. */
#ifndef GA_VERDICT_GATE_H
#define GA_VERDICT_GATE_H

#include "query/open.h"
#include "query/reports/report_set.h"
#include "verdict/leaks.h"

struct ga_excess {
    const struct ga_finding *finding; /* the largest with its fingerprint */
    const struct ga_report *report;
    bool is_retainer;
};

enum ga_gate_result {
    GA_GATE_PASSED,
    GA_GATE_FAILED,
    GA_GATE_UNDECIDED
};

struct ga_gate {
    uint64_t max_bytes; /* GA_UNKNOWN to go by the verdict alone */
    struct ga_acceptance acceptance;
    struct ga_leaks leaks;
    enum ga_gate_result result;

    /* A folder that shows nothing either way is among the unreadable. */
    struct ga_report_set set;
    uint64_t quiet_collections; /* watched in folders that have no dump */
    uint64_t largest_bytes;
    GA_ARRAY(struct ga_excess) excesses; /* largest first */
};

/* Each is false only when memory runs out. Add every file and folder, judge `leaks`, and then *
 * judge the gate. */
bool ga_gate_add(struct ga_gate *gate, struct ga_source source);
bool ga_gate_judge(struct ga_gate *gate);

/* Whether a holder grew by more than max_bytes, and is not accepted. */
bool ga_gate_is_overgrown(const struct ga_gate *gate, const struct ga_judged_holder *holder);

/* Whether a holder is a reason for the gate to fail: by that, or with no limit by its verdict. */
bool ga_gate_blames(const struct ga_gate *gate, const struct ga_judged_holder *holder);

void ga_gate_free(struct ga_gate *gate);

#endif
