#include "input/spool/members.h"

#include "base/units.h"
#include "input/common/csharp.h"

#include <inttypes.h>

/* Offsets from here on share one unnamed field, or an array of no known type would have millions.
 */
#define UNNAMED_OFFSET_MAX 4096
#define OFFSET_BITS 40

static const char *pool_text(struct ga_spool_members *members) {
    const char *name = ga_names_add(&members->heap->names, ga_text_string(&members->text));
    members->failed |= name == NULL || members->text.failed;
    ga_text_truncate(&members->text, 0);
    return name;
}

static void add_field_name(struct ga_spool_members *members, const char *name) {
    if (members->records->syntax == GA_SPOOL_SYNTAX_CLR)
        ga_csharp_field_name(name, &members->text);
    else
        ga_text_add(&members->text, name);
}

static ga_field_id intern_field(struct ga_spool_members *members, struct ga_field field) {
    struct ga_heap *heap = members->heap;
    uint64_t key = ga_map_hash((uint64_t)field.name) + ga_map_pair(field.flags, field.owner);
    ga_field_id id = ga_map_get(&members->by_name, key);
    if (id != GA_NONE && heap->fields.items[id].name == field.name &&
        heap->fields.items[id].owner == field.owner)
        return id;
    id = (ga_field_id)heap->fields.count;
    members->failed = members->failed || !ga_array_push(&heap->fields, field) ||
                      !ga_map_put(&members->by_name, key, id);
    return members->failed ? GA_NONE : id;
}

/* Its name is what the text holds. */
static ga_field_id intern_plain_field(struct ga_spool_members *members, ga_type_id owner,
                                      uint32_t flags) {
    const char *name = pool_text(members);
    return intern_field(members, (struct ga_field){name, owner, owner, flags});
}

static uint64_t place_key(ga_type_id type, uint64_t offset) {
    return (uint64_t)type << OFFSET_BITS | (offset >> OFFSET_BITS ? UNNAMED_OFFSET_MAX : offset);
}

static ga_field_id place(struct ga_spool_members *members, ga_type_id type, uint64_t offset,
                         ga_field_id field) {
    members->failed =
        members->failed || !ga_map_put(&members->by_place, place_key(type, offset), field);
    return field;
}

static const char *assembly_of(const struct ga_spool_records *records, ga_type_id type) {
    uint32_t number = records->types.items[type].assembly;
    return number > 0 ? records->assemblies.items[number - 1] : "";
}

static ga_field_id name_field(struct ga_spool_members *members,
                              const struct ga_field_record *record) {
    const char *const *path = &members->records->path_names.items[record->first_name];
    struct ga_field field = {.owner = record->owner, .leaf_owner = record->leaf_owner};
    for (uint32_t i = 0; i < record->depth; i++) {
        ga_text_add(&members->text, i > 0 ? "." : "");
        if (members->records->syntax != GA_SPOOL_SYNTAX_CLR ||
            !ga_local_names_add(&members->locals, assembly_of(members->records, record->type),
                                path[i], &members->text))
            add_field_name(members, path[i]);
    }
    field.name = pool_text(members);
    field.flags =
        members->heap->types.items[record->type].flags & GA_TYPE_ARRAY ? GA_FIELD_ELEMENT : 0;
    return intern_field(members, field);
}

static void make_field(struct ga_spool_members *members, const struct ga_field_record *record) {
    struct ga_values *values = &members->heap->values;
    if (record->primitive == GA_PRIMITIVE_COUNT) {
        place(members, record->type, record->offset, name_field(members, record));
    } else if (values->are_kept && record->offset <= GA_SPOOL_CONTENTS_MAX) {
        struct ga_value_place value = {record->type, (uint32_t)record->offset,
                                       record->depth > 0 ? name_field(members, record) : GA_NONE,
                                       record->primitive};
        members->failed |= !ga_array_push(&values->places, value);
    }
}

static int compare_places(const void *left, const void *right) {
    const struct ga_value_place *a = left;
    const struct ga_value_place *b = right;
    int order = GA_ORDER(ga_map_pair(a->type, a->offset), ga_map_pair(b->type, b->offset));
    return order != 0 ? order : GA_ORDER(a->field, b->field);
}

static const char *make_label(struct ga_spool_members *members,
                              const struct ga_label_record *label) {
    const struct ga_spool_records *records = members->records;
    const char *raw_type =
        label->type == GA_NONE ? NULL : records->types.items[label->type].facts.name;
    if (label->kind == GA_SPOOL_LABEL_METHOD && raw_type != NULL &&
        records->syntax == GA_SPOOL_SYNTAX_CLR) {
        ga_csharp_method_name(raw_type, label->name, &members->text);
        return pool_text(members);
    }
    if (raw_type != NULL)
        ga_text_format(&members->text, "%s.", members->heap->types.items[label->type].name);
    if (label->kind == GA_SPOOL_LABEL_FIELD)
        add_field_name(members, label->name);
    else
        ga_text_add(&members->text, label->name);
    return pool_text(members);
}

void ga_spool_members_start(struct ga_spool_members *members) {
    const struct ga_spool_records *records = members->records;
    members->label_names = calloc(records->labels.count + 1, sizeof *members->label_names);
    members->failed = members->label_names == NULL;
    for (size_t i = 0; i < records->labels.count && !members->failed; i++) {
        if (records->labels.items[i].name != NULL)
            members->label_names[i] = make_label(members, &records->labels.items[i]);
        else
            members->unnamed_labels++;
    }
    for (size_t i = 0; i < records->fields.count && !members->failed; i++)
        make_field(members, &records->fields.items[i]);
    ga_array_sort(&members->heap->values.places, compare_places);
}

static ga_field_id make_missing_field(struct ga_spool_members *members, ga_type_id type,
                                      uint64_t offset) {
    const struct ga_spool_type *facts = &members->records->types.items[type].facts;
    uint32_t flags = facts->rank > 0 ? GA_FIELD_ELEMENT : 0;
    if (facts->rank > 0 && facts->element_refs == 1) {
        ga_text_add(&members->text, "[]");
    } else {
        ga_text_format(&members->text, "+0x%" PRIx64 "%s", offset,
                       offset == UNNAMED_OFFSET_MAX ? "..." : "");
        members->unnamed_fields++;
    }
    return place(members, type, offset, intern_plain_field(members, type, flags));
}

ga_field_id ga_spool_members_find_field(struct ga_spool_members *members, ga_type_id type,
                                        uint64_t offset) {
    ga_field_id field = ga_map_get(&members->by_place, place_key(type, offset));
    if (field == GA_NONE && offset > UNNAMED_OFFSET_MAX) {
        offset = UNNAMED_OFFSET_MAX;
        field = ga_map_get(&members->by_place, place_key(type, offset));
    }
    return field != GA_NONE || members->failed ? field : make_missing_field(members, type, offset);
}

ga_field_id ga_spool_members_hidden_field(struct ga_spool_members *members, uint32_t flag) {
    ga_text_add(&members->text, flag == GA_FIELD_LOADER ? "(loader)" : "(dependent handle)");
    return intern_plain_field(members, GA_NONE, flag);
}

ga_field_id ga_spool_members_static_field(struct ga_spool_members *members, uint32_t label,
                                          bool rooted) {
    const struct ga_label_record *record = &members->records->labels.items[label];
    if (record->name == NULL)
        return GA_NONE;
    add_field_name(members, record->name);
    return intern_plain_field(members, record->type,
                              GA_FIELD_STATIC | (rooted ? GA_FIELD_ROOTED : 0));
}

const char *ga_spool_members_label(const struct ga_spool_members *members, uint32_t label) {
    return label == GA_NONE || members->failed ? NULL : members->label_names[label];
}

bool ga_spool_members_finish(struct ga_spool_members *members) {
    bool ok = !members->failed;
    if (ok && members->records->named && members->unnamed_fields > 0)
        ok = ga_heap_warn(members->heap, "Fields that have no name, and show as offsets: %s.",
                          ga_units_count(members->unnamed_fields).text);
    if (ok && members->records->named && members->unnamed_labels > 0)
        ok = ga_heap_warn(members->heap, "Methods and statics that have no name: %s.",
                          ga_units_count(members->unnamed_labels).text);
    ga_local_names_free(&members->locals);
    ga_map_free(&members->by_place);
    ga_map_free(&members->by_name);
    ga_text_free(&members->text);
    free((void *)members->label_names);
    members->label_names = NULL;
    return ok;
}
