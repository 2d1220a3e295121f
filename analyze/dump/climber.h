/* Builds the chains of rows of chain_groups, and reads each row that they pass through once. */
#ifndef GA_DUMP_CLIMBER_H
#define GA_DUMP_CLIMBER_H

#include "dump/rows.h"
#include "findings/finding.h"

/* A row of chain_groups. */
struct ga_rung {
    uint64_t parent_id;
    const char *type; /* or the root's description */
    const char *field;
    const char *folded_field;
    const char *repeat_field;
    uint32_t repeat;
    uint32_t flags;
    const char *holder;
    uint64_t objects;
    bool is_blamed; /* the first finding names its holder */
};

struct ga_climber {
    struct ga_rows rows; /* remembers a failure */
    bool full;
    GA_ARRAY(struct ga_rung) rungs;
    struct ga_map rungs_by_id;
};

/* The strings go to `names`. Unless `full`, chains are folded. */
void ga_climber_start(struct ga_climber *climber, const struct ga_dump *dump,
                      struct ga_names *names, bool full);

/* Fills an empty chain. Its generations are unknown. */
void ga_climber_build(struct ga_climber *climber, uint64_t id, ga_chain *chain);

/* The group's holder, climbing past the fields of objects that are many: the rows of two tables
 * have the same fields, and it takes the tables' fields to tell them apart. It stops at the field
 * that the report blames, so that the two agree. May be NULL. */
const char *ga_climber_holder(struct ga_climber *climber, uint64_t id);

/* Frees it, and tells of any failure. */
bool ga_climber_stop(struct ga_climber *climber, struct ga_error *error);

#endif
