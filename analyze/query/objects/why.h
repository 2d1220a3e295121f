/* What holds the instances of a type, or one object. */
#ifndef GA_QUERY_OBJECTS_WHY_H
#define GA_QUERY_OBJECTS_WHY_H

#include "analysis/finding.h"
#include "query/objects/type_list.h"

/* Objects that one chain holds. Its generations are unknown, and a repeat is the most that any of
 * the objects has. */
struct ga_why_group {
    const char *holder;
    const char *pattern; /* this and the advice may be NULL */
    const char *advice;
    uint64_t objects;
    uint64_t bytes;
    uint64_t example; /* the address of one of them */
    ga_chain chain;
};

struct ga_why_object {
    uint64_t address;
    uint64_t size;
    uint64_t gen; /* this and the rest may be GA_UNKNOWN */
    uint64_t gen_before;
    uint64_t retained;
};

struct ga_why {
    const char *type; /* NULL when no object has the id */
    uint64_t objects; /* these two count the garbage too */
    uint64_t bytes;
    uint64_t garbage_objects;
    uint64_t garbage_bytes;
    bool of_one_object;
    struct ga_why_object object;
    GA_ARRAY(struct ga_why_group) groups; /* largest first */
    struct ga_map groups_by_chain;        /* while they are read */
    struct ga_names names;
};

/* Unless `full`, chains are folded, and groups whose chains are then equal become one. */
bool ga_why_read_type(const struct ga_dump *dump, const struct ga_type_total *type, bool full,
                      struct ga_why *why, struct ga_error *error);

bool ga_why_read_object(const struct ga_dump *dump, uint64_t id, bool full, struct ga_why *why,
                        struct ga_error *error);

void ga_why_free(struct ga_why *why);

#endif
