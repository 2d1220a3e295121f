/* The conclusions about a heap, as plain data: what the analysis produces, a dump stores and a
 * renderer shows. Nothing here needs the heap. */
#ifndef GA_ANALYSIS_FINDING_H
#define GA_ANALYSIS_FINDING_H

#include "analysis/examples.h"
#include "graph/link.h"

enum ga_finding_kind {
    GA_FINDING_HELD,
    GA_FINDING_STACK,
    GA_FINDING_FINALIZER,
    GA_FINDING_DEAD_HOLDER,
    GA_FINDING_KIND_COUNT
};

enum ga_holder_kind {
    GA_HOLDER_ROOT,  /* of none of the kinds below */
    GA_HOLDER_FIELD, /* static or not */
    GA_HOLDER_TYPE,  /* an array, or any object in a file that has no field names */
    GA_HOLDER_STACK,
    GA_HOLDER_HANDLE,
    GA_HOLDER_FINALIZER,
    GA_HOLDER_JOINT, /* several together */
    GA_HOLDER_KIND_COUNT
};

/* A chain runs from a root down to the objects. A step is an object and the field by which the
 * chain leaves it. The first is the root: "stack of Shop.Program.Main", "static Shop.Cache.Rows",
 * "GC handle", or "no root" above an object that is garbage. */
struct ga_step {
    const char *type;
    const char *field; /* NULL on a root, on the last step, and on the gap in a very long chain */
    /* What to show for `field` when the internal steps that follow are hidden: "[value]", "[]",
     * "[subscriber]". NULL when none follow. */
    const char *folded_field;
    const char *method; /* of a delegate or a state machine, or NULL */
    uint8_t gen_before; /* these two may be GA_GEN_UNKNOWN */
    uint8_t gen;
    uint32_t repeat; /* how many times in a row `field` is followed; at least 1 */
    uint32_t flags;
};

typedef GA_ARRAY(struct ga_step) ga_chain;

struct ga_type_share {
    const char *type;
    uint64_t objects;
    uint64_t bytes;
    bool users;
};

struct ga_method_share {
    const char *method;
    uint64_t count; /* delegates or state machines */
    bool users;
};

typedef GA_ARRAY(const char *) ga_name_list;

/* A method that allocated some of a finding's objects. The figures are estimates. */
struct ga_alloc_origin {
    const char *method;  /* see ga_profile_method */
    ga_name_list frames; /* of its heaviest stack, innermost first */
    double share;        /* of the finding's bytes, from 0 to 1 */
    uint64_t bytes;
    uint64_t samples;
    uint64_t older_samples; /* those that are not of its objects, but of others held the same way */

    /* Where it made most of them, and their type; only until the dump is written. */
    struct ga_il_place place;
    const char *type;

    const char *file; /* of the line that is near that place; NULL if there is none */
    uint32_t line;
    const char *inlined; /* the method that has the line, if that is not `method`; else NULL */
};

struct ga_finding {
    enum ga_finding_kind kind;
    enum ga_holder_kind holder_kind;
    const char *fingerprint;
    ga_name_list holders; /* more than one in a joint finding */
    /* Of the holders, where that is known. Only a finding that was read from a dump has them. */
    GA_ARRAY(struct ga_declaration) declarations;
    GA_ARRAY(struct ga_source_line) lines; /* the same */
    struct ga_examples examples;           /* only where a command asks for values */
    uint64_t bytes;
    uint64_t objects;
    uint64_t edges;                                /* references and roots that lead into it */
    GA_ARRAY(struct ga_type_share) types;          /* largest first */
    GA_ARRAY(struct ga_method_share) methods;      /* most frequent first */
    GA_ARRAY(struct ga_alloc_origin) allocated_at; /* largest first */
    ga_chain chain;
    const char *pattern; /* this and the advice are NULL for an unknown shape */
    const char *advice;
};

typedef GA_ARRAY(struct ga_finding) ga_finding_list;

/* Old arrays with many reference slots that point at younger objects, by holder. */
struct ga_scanned_array {
    const char *holder;
    const char *type;
    uint64_t arrays;
    uint64_t slots;
    uint64_t young_refs;
};

struct ga_conclusions {
    ga_finding_list findings; /* by size, with the normal ones last */
    /* What retains most of the whole heap, young or old, largest first. They have the shape of
     * findings, but are no share of the survivors. */
    ga_finding_list retainers;
    GA_ARRAY(struct ga_scanned_array) scanned_arrays; /* most slots first */
    struct ga_line_table lines; /* of every holder; only when they were read from a dump */
    struct ga_names names;      /* for the strings that are not the heap's own */
};

/* As a dump and the JSON have them. */
const char *ga_finding_kind_name(enum ga_finding_kind kind);
const char *ga_holder_kind_name(enum ga_holder_kind kind);

/* The fingerprint of a finding with these holders, from the pool. NULL when memory runs out. */
const char *ga_finding_fingerprint(struct ga_names *names, enum ga_finding_kind kind,
                                   const char *const *holders, size_t count);

/* The function of the callback whose member is the holder, or NULL. */
const char *ga_finding_callback(const struct ga_finding *finding);

static inline struct ga_lines ga_finding_lines(const struct ga_finding *finding) {
    return (struct ga_lines){finding->lines.items, finding->lines.count};
}

/* Whether it is what the runtime allocates for an event session, such as the hook's. */
bool ga_finding_is_tracing(const struct ga_finding *finding);

/* That, or work in flight on a stack: nothing to blame the program for. */
bool ga_finding_is_normal(const struct ga_finding *finding);

void ga_conclusions_free(struct ga_conclusions *conclusions);

#endif
