/* The types that have objects in a dump. Types with one name count as one. */
#ifndef GA_QUERY_OBJECTS_TYPE_LIST_H
#define GA_QUERY_OBJECTS_TYPE_LIST_H

#include "query/open.h"

/* The objects of a type in one generation and space. */
struct ga_type_part {
    uint64_t gen; /* this and `space` may be GA_UNKNOWN */
    uint64_t space;
    uint64_t objects;
    uint64_t bytes;
    uint64_t retained;
};

struct ga_type_total {
    const char *name;
    uint64_t objects;
    uint64_t bytes;
    uint64_t retained;
    uint64_t live_objects;
    uint64_t live_bytes;
    size_t first_part;
    size_t part_count;
};

struct ga_type_list {
    GA_ARRAY(struct ga_type_total) types;
    GA_ARRAY(struct ga_type_part) parts;
    struct ga_names names;
};

enum ga_type_order {
    GA_TYPES_BY_BYTES,
    GA_TYPES_BY_OBJECTS,
    GA_TYPES_BY_RETAINED
};

/* Largest first. */
bool ga_type_list_read(const struct ga_dump *dump, enum ga_type_order order,
                       struct ga_type_list *list, struct ga_error *error);
void ga_type_list_free(struct ga_type_list *list);

#endif
