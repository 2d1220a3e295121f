/* Finds a type from what a user typed: with or without namespaces, outer types and generic
 * arguments, in any case, and with C#'s keywords. */
#ifndef GA_QUERY_OBJECTS_TYPE_SEARCH_H
#define GA_QUERY_OBJECTS_TYPE_SEARCH_H

#include "query/objects/type_list.h"

struct ga_type_matches {
    /* The types that fit best, in the list's order. Several mean that the name is ambiguous. */
    GA_ARRAY(const struct ga_type_total *) types;
    bool only_near; /* none fits, and `types` are suggestions, if there are any */
};

/* False when memory runs out. The caller frees `matches->types`. */
bool ga_type_search(const struct ga_type_list *list, const char *typed,
                    struct ga_type_matches *matches);

#endif
