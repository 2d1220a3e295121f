/* The gate for CI: whether any dump holds more than a limit. docs/ci.md has the rules. */
#ifndef GA_DUMP_GATE_H
#define GA_DUMP_GATE_H

#include "dump/fleet.h"

struct ga_excess {
    const struct ga_finding *finding; /* the largest with its fingerprint */
    const struct ga_report *report;
    bool is_retainer;
};

struct ga_gate {
    uint64_t max_bytes;
    /* A folder that shows nothing either way is among the unreadable. */
    struct ga_fleet fleet;
    uint64_t quiet_collections; /* watched in folders that have no dump */
    uint64_t largest_bytes;
    GA_ARRAY(struct ga_excess) excesses; /* largest first */
};

/* Each is false only when memory runs out. Add every dump and folder, then judge once. */
bool ga_gate_add(struct ga_gate *gate, const char *path);
bool ga_gate_judge(struct ga_gate *gate);

bool ga_gate_passed(const struct ga_gate *gate);
void ga_gate_free(struct ga_gate *gate);

#endif
