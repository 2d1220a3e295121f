/* Everything that is computed from a heap, once, before its dump is written. */
#ifndef GA_FINDINGS_ANALYSIS_H
#define GA_FINDINGS_ANALYSIS_H

#include "findings/finding.h"
#include "graph/dominators.h"

/* The live objects that are held in the same way: one type, reached by one field from the objects
 * of the parent group. Links that repeat (lists, trees) stay in one group. A group's chain is the
 * steps of its ancestors. */
struct ga_group {
    uint32_t parent;   /* an earlier group; GA_NONE for a root, which has no objects */
    ga_type_id type;   /* GA_NONE for a root */
    const char *root;  /* for a root, its description as in a chain's first step; else NULL */
    const char *field; /* that leads here from the parent; NULL for a root and directly below one */
    const char *folded_field; /* of the parent's step, when this one is internal; as in ga_step */
    const char *holder;       /* of these objects, by the same rule as a finding's */
    uint32_t flags;           /* GA_STEP_ROOT, GA_STEP_INTERNAL */
    const char *repeat_field; /* the link that repeats inside the group, or NULL */
    uint32_t repeat;          /* the most times that it does on one path; 0 without one */
    uint64_t objects;
    uint64_t bytes;
    ga_object_id example;
};

struct ga_analysis {
    struct ga_paths paths;
    struct ga_dominators dominators;
    struct ga_conclusions conclusions; /* may point into the heap's names */
    uint32_t *finding_of; /* by object: an index into conclusions.findings, or GA_NONE */
    GA_ARRAY(struct ga_group) groups;
    uint32_t *group_of; /* by object; GA_NONE for a dead one */
};

/* Runs every analysis. It changes the heap only by adding warnings. */
bool ga_analysis_run(struct ga_heap *heap, struct ga_analysis *analysis, struct ga_error *error);

void ga_analysis_free(struct ga_analysis *analysis);

#endif
