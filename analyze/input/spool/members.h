/* The heap's fields and the names of a spool's labels. The types must have been made. */
#ifndef GA_INPUT_SPOOL_MEMBERS_H
#define GA_INPUT_SPOOL_MEMBERS_H

#include "base/text.h"
#include "input/assembly/local_names.h"
#include "input/spool/records.h"

#define GA_RECENT_FIELDS 1024

struct ga_recent_field {
    uint64_t offset;
    ga_type_id type; /* plus one */
    ga_field_id field;
};

/* Set the first two, and zero the rest. Running out of memory is remembered in `failed`, and the
 * functions then give GA_NONE or NULL. */
struct ga_spool_members {
    const struct ga_spool_records *records;
    struct ga_heap *heap;
    struct ga_map by_place; /* a type and an offset */
    struct ga_map by_name;  /* an owner and a name, so that classes share what they inherit */
    const char **label_names;
    struct ga_local_names locals;
    struct ga_text text;
    uint64_t unnamed_fields;
    uint64_t unnamed_labels;
    bool failed;
    struct ga_recent_field recent[GA_RECENT_FIELDS];
};

void ga_spool_members_start(struct ga_spool_members *members);

/* For the function below. The offset in an array is that within an element. */
ga_field_id ga_spool_members_find_field(struct ga_spool_members *members, ga_type_id type,
                                        uint64_t offset);

/* The field at an offset of an object of this type. */
static inline ga_field_id ga_spool_members_field(struct ga_spool_members *members, ga_type_id type,
                                                 uint64_t offset) {
    const struct ga_spool_type *facts = &members->records->types.items[type].facts;
    if (facts->rank > 0 && facts->element_size > 0 && offset >= facts->data_offset) {
        offset -= facts->data_offset;
        /* Dividing 64 bits takes several times as long. */
        offset = facts->element_size == sizeof(uint64_t) ? 0
                 : offset <= UINT32_MAX                  ? (uint32_t)offset % facts->element_size
                                                         : offset % facts->element_size;
    }
    struct ga_recent_field *recent =
        &members->recent[(9 * (uint64_t)type + offset / 8) % GA_RECENT_FIELDS];
    if (recent->offset != offset || recent->type != type + 1)
        *recent = (struct ga_recent_field){offset, type + 1,
                                           ga_spool_members_find_field(members, type, offset)};
    return recent->field;
}

/* The field of an edge that no object stores: GA_FIELD_DEPENDENT or GA_FIELD_LOADER. */
ga_field_id ga_spool_members_hidden_field(struct ga_spool_members *members, uint32_t flag);

/* GA_NONE if the label has no name. */
ga_field_id ga_spool_members_static_field(struct ga_spool_members *members, uint32_t label,
                                          bool rooted);

/* "Shop.Cart.Load" or "Shop.Cache.Rows". NULL for GA_NONE and for a label with no name. */
const char *ga_spool_members_label(const struct ga_spool_members *members, uint32_t label);

/* Warns of what had no name, and frees the rest. False if memory ever ran out. */
bool ga_spool_members_finish(struct ga_spool_members *members);

#endif
