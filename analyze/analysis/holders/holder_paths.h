/* The holder rule, made linear. A holder path is a root's path with all but the possible holders
 * left out, so that millions of edges share a few holder paths, and the rule runs once for each of
 * those.
 *
 * Running out of memory sets holders->failed and gives GA_HOLDER_PATH_UNKNOWN. */
#ifndef GA_ANALYSIS_HOLDERS_HOLDER_PATHS_H
#define GA_ANALYSIS_HOLDERS_HOLDER_PATHS_H

#include "analysis/holders/holders.h"
#include "analysis/holders/mixtures.h"

typedef uint32_t ga_holder_path_id;

/* Of an object that nothing leads to. */
#define GA_HOLDER_PATH_UNKNOWN 0

enum ga_holder_path_kind {
    GA_HOLDER_PATH_FIELD, /* a field or a static that is declared outside the base library */
    GA_HOLDER_PATH_EVENT, /* any other field that holds a delegate */
    GA_HOLDER_PATH_ROOT,  /* any other root, or a field of a dead object */
    GA_HOLDER_PATH_TABLE, /* an unnamed root's object[], whose elements count as roots of their own
                           */
};

/* Where a field or a container leads to collections of several types, each type has a holder path
 * of its own below the usual one. It is a GA_HOLDER_PATH_FIELD whose `owner` and `young` are the
 * collection's. */
struct ga_holder_path {
    ga_holder_path_id parent; /* GA_NONE at the top */
    ga_holder_id holder;
    ga_type_id owner; /* the type of the object that has the field; GA_NONE at the top */
    ga_root_id root;  /* one of the roots above it, or GA_NONE */
    uint8_t kind;     /* enum ga_holder_path_kind */
    bool young;       /* that object was not yet in the oldest generation */
    uint8_t depth;
};

struct ga_holder_paths {
    struct ga_holders *holders;
    struct ga_mixtures mixtures;
    GA_ARRAY(struct ga_holder_path) all;
    struct ga_ids of_object; /* filled on demand */
    GA_ARRAY(ga_object_id) climbed;
    struct ga_map marks;    /* numbers the distinct holder paths, with their parents left out */
    struct ga_map children; /* by parent and mark */
    uint64_t
        shortened; /* holder paths that were put directly below their root, to stay in bounds */
};

bool ga_holder_paths_init(struct ga_holders *holders, struct ga_holder_paths *holder_paths);
void ga_holder_paths_free(struct ga_holder_paths *holder_paths);

/* Of the edge that leads to a live object. Amortised constant time, as is the next. */
ga_holder_path_id ga_holder_paths_of_object(struct ga_holder_paths *holder_paths,
                                            ga_object_id object);
ga_holder_path_id ga_holder_paths_of_edge(struct ga_holder_paths *holder_paths,
                                          struct ga_edge edge);

/* Of a reference whose source has the holder path `above`. This, and the holder path of a root's
 * edge, need no retention paths. */
ga_holder_path_id ga_holder_paths_below(struct ga_holder_paths *holder_paths,
                                        ga_holder_path_id above, struct ga_edge edge);

/* Says whether a field is a mere sibling of what it holds. It is never asked about a root. */
typedef bool ga_sibling_test(const struct ga_holder_path *path, const void *context);

/* Steps 1 to 4 of the rule. With no test, nothing is a sibling. */
ga_holder_id ga_holder_paths_holder(const struct ga_holder_paths *holder_paths,
                                    ga_holder_path_id id, ga_sibling_test *is_sibling,
                                    const void *context);

#endif
