/* The holder rule, made linear. A site is a root's path with all but the possible holders left
 * out, so that millions of edges share a few sites, and the rule runs once for each of those.
 *
 * Running out of memory sets holders->failed and gives GA_SITE_UNKNOWN. */
#ifndef GA_ANALYSIS_HOLDERS_HOLDER_PATHS_H
#define GA_ANALYSIS_HOLDERS_HOLDER_PATHS_H

#include "analysis/holders/holders.h"
#include "analysis/holders/mixtures.h"

typedef uint32_t ga_site_id;

/* Of an object that nothing leads to. */
#define GA_SITE_UNKNOWN 0

enum ga_site_kind {
    GA_SITE_FIELD, /* a field or a static that is declared outside the base library */
    GA_SITE_EVENT, /* any other field that holds a delegate */
    GA_SITE_ROOT,  /* any other root, or a field of a dead object */
    GA_SITE_TABLE, /* an unnamed root's object[], whose elements count as roots of their own */
};

/* Where a field or a container leads to collections of several types, each type has a site of its
 * own below the usual one. It is a GA_SITE_FIELD whose `owner` and `young` are the collection's. */
struct ga_finding_site {
    ga_site_id parent; /* GA_NONE at the top */
    ga_holder_id holder;
    ga_type_id owner; /* the type of the object that has the field; GA_NONE at the top */
    ga_root_id root;  /* one of the roots above it, or GA_NONE */
    uint8_t kind;     /* enum ga_site_kind */
    bool young;       /* that object was not yet in the oldest generation */
    uint8_t depth;
};

struct ga_sites {
    struct ga_holders *holders;
    struct ga_mixtures mixtures;
    GA_ARRAY(struct ga_finding_site) all;
    ga_site_id *of_object; /* filled on demand */
    GA_ARRAY(ga_object_id) climbed;
    struct ga_map marks;    /* numbers the distinct sites, with their parents left out */
    struct ga_map children; /* by parent and mark */
    uint64_t shortened;     /* sites that were put directly below their root, to stay in bounds */
};

bool ga_sites_init(struct ga_holders *holders, struct ga_sites *sites);
void ga_sites_free(struct ga_sites *sites);

/* Of the edge that leads to a live object. Amortised constant time, as is the next. */
ga_site_id ga_sites_of_object(struct ga_sites *sites, ga_object_id object);
ga_site_id ga_sites_of_edge(struct ga_sites *sites, struct ga_edge edge);

/* Of a reference whose source has the site `above`. This, and the site of a root's edge, need no
 * routes. */
ga_site_id ga_sites_below(struct ga_sites *sites, ga_site_id above, struct ga_edge edge);

/* Says whether a field is a mere sibling of what it holds. It is never asked about a root. */
typedef bool ga_sibling_test(const struct ga_finding_site *site, const void *context);

/* Steps 1 to 4 of the rule. With no test, nothing is a sibling. */
ga_holder_id ga_sites_holder(const struct ga_sites *sites, ga_site_id id,
                             ga_sibling_test *is_sibling, const void *context);

#endif
