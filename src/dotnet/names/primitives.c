#include "dotnet/names/primitives.h"

#include "base/numbers.h"

#include <string.h>

/* Of the members and bases of one type. Overlapping structs could have no end of them. */
#define STEPS_MAX 4096

static const struct {
    const char *type;
    enum ga_primitive kind;
} kinds[] = {
    {"System.Boolean", GA_PRIMITIVE_BOOLEAN}, {"System.Char", GA_PRIMITIVE_CHARACTER},
    {"System.SByte", GA_PRIMITIVE_INT8},      {"System.Int16", GA_PRIMITIVE_INT16},
    {"System.Int32", GA_PRIMITIVE_INT32},     {"System.Int64", GA_PRIMITIVE_INT64},
    {"System.IntPtr", GA_PRIMITIVE_INT64},    {"System.Byte", GA_PRIMITIVE_UINT8},
    {"System.UInt16", GA_PRIMITIVE_UINT16},   {"System.UInt32", GA_PRIMITIVE_UINT32},
    {"System.UInt64", GA_PRIMITIVE_UINT64},   {"System.UIntPtr", GA_PRIMITIVE_UINT64},
    {"System.Single", GA_PRIMITIVE_FLOAT},    {"System.Double", GA_PRIMITIVE_DOUBLE},
    {"System.Decimal", GA_PRIMITIVE_DECIMAL}, {"System.Guid", GA_PRIMITIVE_GUID},
    {"System.DateTime", GA_PRIMITIVE_TIME},   {"System.String", GA_PRIMITIVE_STRING},
};

struct lister {
    struct ga_clr_fields *fields;
    struct ga_spool_writer *out;
    struct ga_spool_field field; /* the path so far */
    unsigned steps;
};

static enum ga_primitive kind_of(struct ga_clr_metadata *metadata, ga_clr_class class) {
    struct ga_clr_class_info info;
    const char *name = metadata->ask->class(metadata->info, class, &info)
                           ? ga_clr_metadata_type(metadata, info.module, info.token)
                           : NULL;
    for (size_t i = 0; name != NULL && i < GA_COUNT_OF(kinds); i++) {
        if (strcmp(name, kinds[i].type) == 0)
            return kinds[i].kind;
    }
    return GA_PRIMITIVE_COUNT;
}

/* A struct is loaded with the class that has it as a field, but an enum may never be. Its width is
 * then taken from the room that it has, and is at most the usual one. */
static void add_enum(struct lister *lister, uint64_t offset, uint64_t room) {
    lister->field.offset = offset;
    ga_spool_add_primitive(lister->out,
                           room >= 4 && offset % 4 == 0   ? GA_PRIMITIVE_INT32
                           : room >= 2 && offset % 2 == 0 ? GA_PRIMITIVE_INT16
                                                          : GA_PRIMITIVE_UINT8,
                           &lister->field);
}

/* The class's members count from `start`. */
// NOLINTNEXTLINE(misc-no-recursion): bounded by GA_SPOOL_PATH_MAX
static void list(struct lister *lister, ga_clr_class class, uint64_t start, unsigned level) {
    struct ga_spool_field *field = &lister->field;
    enum ga_primitive kind = kind_of(lister->fields->metadata, class);
    if (kind != GA_PRIMITIVE_COUNT) {
        field->offset = kind == GA_PRIMITIVE_STRING ? GA_CLR_WORD : start;
        ga_spool_add_primitive(lister->out, kind, field);
        return;
    }
    uint32_t depth = field->depth;
    uint64_t end = ga_clr_fields_layout(lister->fields, class).size;
    while (class != 0 && level < GA_SPOOL_PATH_MAX && ++lister->steps < STEPS_MAX) {
        struct ga_clr_layout layout = ga_clr_fields_layout(lister->fields, class);
        for (size_t i = layout.count; i-- > 0 && ++lister->steps < STEPS_MAX;) {
            struct ga_clr_member member = lister->fields->members.items[layout.first + i];
            uint64_t room = ga_excess(end, member.offset);
            end = member.offset;
            if (start + member.offset > GA_SPOOL_CONTENTS_MAX)
                continue;
            /* An enum is its one field. */
            field->path[depth] = member.name;
            field->depth = depth + (strcmp(member.name, "value__") != 0);
            if (member.nested != 0)
                list(lister, member.nested, start + member.offset, level + 1);
            else if (member.is_value_type)
                add_enum(lister, start + member.offset, room);
        }
        class = layout.parent;
    }
}

void ga_clr_primitives_write(struct ga_clr_fields *fields, struct ga_spool_writer *out,
                             uint32_t type, ga_clr_class class, bool is_element) {
    struct lister lister = {fields, out, {.type = type, .owner = type, .leaf_owner = type}, 0};
    bool is_struct = ga_clr_is_struct(ga_clr_table(fields->structs->memory, class));
    if (is_struct || !is_element)
        list(&lister, class, is_struct && !is_element ? GA_CLR_WORD : 0, 0);
}
