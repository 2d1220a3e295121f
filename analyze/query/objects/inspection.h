/* Down from the largest instances of a type, from what a holder holds, or from one object. */
#ifndef GA_QUERY_OBJECTS_INSPECTION_H
#define GA_QUERY_OBJECTS_INSPECTION_H

#include "analysis/finding.h"
#include "query/objects/entries.h"

#define GA_INSPECTION_MOST_LINES 10000
#define GA_INSPECTION_MOST_DEPTH 32

/* An instance, or a field or a part of an entry of the nearest earlier one with a lower level. */
struct ga_member {
    unsigned level;              /* 0 for an instance */
    const char *field;           /* may be NULL */
    uint64_t entry;              /* GA_UNKNOWN unless it is part of one */
    struct ga_object_row object; /* a primitive has only the value */
    bool is_held;                /* it is what the holder's field leads to */
    bool is_shared;              /* something else keeps it alive too */
    bool is_open;                /* its members follow */
    bool is_repeated;            /* they were listed earlier */
    enum ga_count_kind count_kind;
    uint64_t count;
    uint64_t more_fields; /* that were not read */
};

/* Set the first three, and zero the rest. */
struct ga_inspection {
    uint64_t most_instances;
    uint64_t most_entries;
    uint64_t depth;

    const char *type; /* what was asked for: one of these two, or neither for an address */
    const char *holder;
    uint64_t objects; /* the live ones that it has */
    GA_ARRAY(struct ga_member) members;
    bool is_cut; /* at GA_INSPECTION_MOST_LINES */
    struct ga_names names;
};

bool ga_inspection_read_type(const struct ga_dump *dump, const char *type,
                             struct ga_inspection *inspection, struct ga_error *error);
bool ga_inspection_read_object(const struct ga_dump *dump, uint64_t id,
                               struct ga_inspection *inspection, struct ga_error *error);

/* Where the holder is a field of an object, the instance is that object, and the field goes one
 * level deeper than the others. */
bool ga_inspection_read_holder(const struct ga_dump *dump, const char *holder,
                               struct ga_inspection *inspection, struct ga_error *error);

/* The holders that a user may mean, heaviest first: the one with this name, or else those whose
 * names end so, in any case. Without either, *only_near is set, and they merely contain it. */
bool ga_inspection_find_holders(const struct ga_dump *dump, const char *typed,
                                struct ga_names *names, ga_name_list *holders, bool *only_near,
                                struct ga_error *error);

void ga_inspection_free(struct ga_inspection *inspection);

#endif
