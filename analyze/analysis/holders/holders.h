/* The fields and roots that can be blamed, numbered by their names.
 *
 * Running out of memory sets `failed` and gives GA_HOLDER_UNKNOWN, so callers look only once. */
#ifndef GA_ANALYSIS_HOLDERS_HOLDERS_H
#define GA_ANALYSIS_HOLDERS_HOLDERS_H

#include "analysis/analysis_context.h"
#include "analysis/finding.h"

typedef uint32_t ga_holder_id;

/* "no reported root" */
#define GA_HOLDER_UNKNOWN 0

struct ga_holder {
    const char *name;
    enum ga_holder_kind kind;
    ga_type_id owner;  /* the class that declares it, or GA_NONE */
    bool users;        /* a field or static of the user's, or a root named after the user's type */
    bool vague;        /* its name alone would fit many leaks: step 5 of the rule applies */
    ga_holder_id base; /* the field or root: itself, but see ga_holders_of_collection */
};

struct ga_holders {
    struct ga_analysis_context *context;
    GA_ARRAY(struct ga_holder) all;
    struct ga_map by_name;
    struct ga_map by_root;       /* by a root's kind, and the name that it has or leads to */
    struct ga_map by_collection; /* by a base and a type */
    ga_holder_id *by_field;
    ga_holder_id *by_type;
    bool failed;
};

bool ga_holders_init(struct ga_analysis_context *context, struct ga_holders *holders);
void ga_holders_free(struct ga_holders *holders);

/* "Shop.Catalog._rows". Where the field is GA_NONE or has no owner, the source's type. */
ga_holder_id ga_holders_of_field(struct ga_holders *holders, ga_object_id source,
                                 ga_field_id field);

/* A root with no name of its own is named after the first telling type from `below` down:
 * "GC handle to Shop.Upload". */
ga_holder_id ga_holders_of_root(struct ga_holders *holders, ga_root_id root, ga_object_id below);

/* The collections of one type, among several that a holder leads to:
 * "Shop.App.Services as System.Collections.Hashtable". It has no owner. */
ga_holder_id ga_holders_of_collection(struct ga_holders *holders, ga_holder_id base,
                                      ga_type_id type);

/* As in a chain's first step: "static Shop.Cache.Rows". NULL when memory runs out. */
const char *ga_root_describe(const struct ga_root *root, struct ga_names *names);

#endif
