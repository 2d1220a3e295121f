/* The references from older to younger objects in a dump, by field. */
#ifndef GA_QUERY_OBJECTS_EDGE_LIST_H
#define GA_QUERY_OBJECTS_EDGE_LIST_H

#include "query/open.h"

/* The references of one field between two types and generations. */
struct ga_edge_part {
    const char *src_type;
    const char *dst_type;
    uint64_t src_gen; /* as before the collection */
    uint64_t dst_gen;
    uint64_t refs;
    uint64_t objects; /* this and `bytes` are of the targets themselves */
    uint64_t bytes;
};

struct ga_edge_field {
    const char *name; /* "Shop.Cache._last", "Shop.Row[]" */
    uint64_t refs;
    uint64_t bytes;
    GA_ARRAY(struct ga_edge_part) parts; /* most references first; never empty */
};

struct ga_edge_list {
    GA_ARRAY(struct ga_edge_field) fields; /* most references first */
    struct ga_names names;
};

bool ga_edge_list_read(const struct ga_dump *dump, struct ga_edge_list *list,
                       struct ga_error *error);
void ga_edge_list_free(struct ga_edge_list *list);

#endif
