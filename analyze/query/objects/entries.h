/* The first entries of a collection or an array, and their count, from a bounded part of its
 * insides. */
#ifndef GA_QUERY_OBJECTS_ENTRIES_H
#define GA_QUERY_OBJECTS_ENTRIES_H

#include "query/objects/object.h"

enum ga_count_kind {
    GA_COUNT_NONE, /* it is no collection, or the dump does not tell */
    GA_COUNT_EXACT,
    GA_COUNT_ABOUT,
    GA_COUNT_OVER
};

struct ga_entries {
    bool is_collection;
    enum ga_count_kind kind;
    uint64_t count;
    ga_slot_list
        slots; /* of the first entries, in order of memory; `element` numbers the entries */
    ga_slot_list fields; /* the object's own, without those that lead to its insides */
    uint64_t more_fields;
};

/* For any object. The caller frees the result. */
struct ga_entries ga_entries_read(struct ga_object_reader *reader,
                                  const struct ga_object_row *object, size_t most);
void ga_entries_free(struct ga_entries *entries);

#endif
