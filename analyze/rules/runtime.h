/* What is known of a runtime, as tables. Types are given as shell patterns, and in each table the
 * first row that matches wins. A table ends with a row of zeros. */
#ifndef GA_RULES_RUNTIME_H
#define GA_RULES_RUNTIME_H

#include "graph/heap.h"

enum ga_role {
    GA_ROLE_NONE,
    GA_ROLE_COLLECTION,  /* so is a class that derives from it; a class nested in it is a part */
    GA_ROLE_PART,        /* a node, a segment or a table inside a collection */
    GA_ROLE_PAIR,        /* a key and its value, which is no collection */
    GA_ROLE_STRUCT,      /* what every struct derives from */
    GA_ROLE_STATICS,     /* the runtime's own arrays, in which it keeps statics */
    GA_ROLE_SUBSCRIBERS, /* of a multicast delegate */
    GA_ROLE_AWAITER,     /* a struct of the compiler's, and no variable that a user could clear */
    GA_ROLE_TOKEN,       /* its fields hold nothing: what tells is who has the token */
    GA_ROLE_THREAD,
    GA_ROLE_CONTEXT, /* has the values of the next */
    GA_ROLE_ASYNC_LOCAL,
    GA_ROLE_WEAK_REFERENCE, /* has a handle that is no root */
    GA_ROLE_LOAD_CONTEXT,   /* so is a class that derives from it */
    GA_ROLE_STARTER,        /* a method that only starts the one that a thread runs */
    GA_ROLE_POOL_WORKER,    /* the method of a pool's threads */
};

struct ga_type_rule {
    const char *type;
    enum ga_role role;
};

/* The nodes of such a list are reached through its owner, though a shorter path may exist. */
struct ga_owned_list {
    const char *owner;
    const char *node;
    const char *link;
};

struct ga_evidence;
typedef bool ga_evidence_test(const struct ga_evidence *seen);

/* A known shape of leak. It matches if all of the conditions that it has hold. */
struct ga_pattern {
    const char *id;
    const char *through; /* a type in the mechanism; see rules/evidence.h */
    const char *then;    /* one further down */
    const char *field;   /* a field in the mechanism */
    const char *many;    /* the name of a type that the heap has many objects of */
    ga_evidence_test *also;

    /* Advice names only what the user's code did, or can change. Where `is_users` fails, the other
     * advice is given, and without that there is no pattern at all. */
    const char *advice;
    ga_evidence_test *is_users;
    const char *foreign_advice;

    const struct ga_pattern *table; /* in place of an id: these rows are tried here */
};

struct ga_rules {
    const struct ga_type_rule *types;
    const struct ga_owned_list *owned_lists;
    const struct ga_pattern *patterns;
    const char *any_type; /* a place of this type takes any object */
    bool has_classes;     /* with namespaces and assemblies, which tell whose code each is */
    uint8_t least_oldest_gen;
};

extern const struct ga_rules ga_rules_dotnet;
extern const struct ga_rules ga_rules_embedded;

/* The tables that those are made of. */
extern const struct ga_pattern ga_patterns_of_dotnet[];
extern const struct ga_pattern ga_patterns_of_framework[];
extern const struct ga_pattern ga_patterns_of_garbage[];
extern const struct ga_pattern ga_patterns_of_collections[];

#define GA_COLLECTION_ADVICE                                                                       \
    "A collection keeps all that is added to it. Remove each item when it is done with, or give "  \
    "the collection a limit."
#define GA_FOREIGN_COLLECTION                                                                      \
    "This is not a field of yours, but it keeps what your code hands to its owner. Undo the call " \
    "that adds these when the work is done, or use a shorter-lived owner."

enum ga_role ga_rules_role_of(const struct ga_rules *rules, const char *name);

/* What to do about waste, a cause of pauses, or a part that is large or grows; or NULL. */
const char *ga_rules_advice_on(enum ga_account_kind kind, unsigned item);

static inline const struct ga_rules *ga_rules_of(const struct ga_heap *heap) {
    return heap->runtime == GA_RUNTIME_DOTNET ? &ga_rules_dotnet : &ga_rules_embedded;
}

#endif
