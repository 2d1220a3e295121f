/* Names the reference at an offset of an object, through base classes and nested structs. */
#ifndef GA_DOTNET_NAMES_FIELDS_H
#define GA_DOTNET_NAMES_FIELDS_H

#include "dotnet/names/structs.h"
#include "spool/format.h"

struct ga_clr_member {
    uint32_t offset;
    const char *name;
    ga_clr_class nested; /* its type, if that is a struct that was listed */
    bool is_value_type;
};

/* The members that one class declares, by offset. */
struct ga_clr_layout {
    size_t first;
    size_t count;
    uint32_t size;
    ga_clr_class parent;
};

/* Set the first two, and zero the rest. */
struct ga_clr_fields {
    struct ga_clr_metadata *metadata;
    struct ga_clr_structs *structs;
    struct ga_map layout_of_class;
    GA_ARRAY(struct ga_clr_layout) layouts;
    GA_ARRAY(struct ga_clr_member) members;
};

struct ga_clr_field_path {
    ga_clr_class owner; /* declares the first name */
    ga_clr_class leaf_owner;
    uint32_t depth;
    const char *names[GA_SPOOL_PATH_MAX];
};

/* Its members are at `first` in `members`, which may move when another layout is asked for. */
struct ga_clr_layout ga_clr_fields_layout(struct ga_clr_fields *fields, ga_clr_class class);

/* The offset counts from the start of an object, or of a struct's data. False if nothing is there,
 * or memory ran out, which the metadata then remembers. */
bool ga_clr_fields_find(struct ga_clr_fields *fields, ga_clr_class class, uint64_t offset,
                        struct ga_clr_field_path *path);

void ga_clr_fields_free(struct ga_clr_fields *fields);

#endif
