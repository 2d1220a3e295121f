#include "dotnet/names/fields.h"

/* Fields overlap under an explicit layout; of those, one with references should win. */
static int compare_members(const void *first, const void *second) {
    const struct ga_clr_member *a = first;
    const struct ga_clr_member *b = second;
    return a->offset != b->offset ? GA_ORDER(a->offset, b->offset)
                                  : GA_ORDER(a->nested != 0, b->nested != 0);
}

static bool add_members(struct ga_clr_fields *fields, ga_clr_class class,
                        struct ga_clr_layout *layout) {
    struct ga_clr_metadata *metadata = fields->metadata;
    struct ga_clr_class_info owner;
    uint32_t count = 0;
    if (!metadata->ask->class(metadata->info, class, &owner))
        return true;
    layout->parent = owner.parent;
    if (!metadata->ask->layout(metadata->info, class, NULL, 0, &count, &layout->size) || count == 0)
        return true;
    struct ga_clr_field_offset *offsets = calloc(count, sizeof *offsets);
    bool ok = offsets != NULL && ga_array_reserve(&fields->members, layout->first + count);
    if (ok && metadata->ask->layout(metadata->info, class, offsets, count, &count, &layout->size)) {
        for (uint32_t i = 0; i < count; i++) {
            struct ga_reader signature;
            const char *name =
                ga_clr_metadata_field(fields->metadata, owner.module, offsets[i].token, &signature);
            if (name != NULL)
                fields->members.items[fields->members.count++] =
                    (struct ga_clr_member){offsets[i].offset, name,
                                           ga_clr_structs_find(fields->structs, &owner, signature),
                                           ga_clr_structs_is_value_type(signature)};
        }
        layout->count = fields->members.count - layout->first;
        qsort(fields->members.items + layout->first, layout->count, sizeof(struct ga_clr_member),
              compare_members);
    }
    free(offsets);
    return ok;
}

struct ga_clr_layout ga_clr_fields_layout(struct ga_clr_fields *fields, ga_clr_class class) {
    uint32_t index = ga_map_get(&fields->layout_of_class, class);
    if (index != GA_NONE)
        return fields->layouts.items[index];
    struct ga_clr_layout layout = {.first = fields->members.count};
    if (!add_members(fields, class, &layout) || !ga_array_push(&fields->layouts, layout) ||
        !ga_map_put(&fields->layout_of_class, class, (uint32_t)fields->layouts.count - 1))
        fields->metadata->out_of_memory = true;
    return layout;
}

/* The last member at or before the offset, in the class or its bases; *class becomes its declarer.
 */
static bool find_member(struct ga_clr_fields *fields, ga_clr_class *class, uint64_t offset,
                        struct ga_clr_member *member) {
    while (*class != 0) {
        struct ga_clr_layout layout = ga_clr_fields_layout(fields, *class);
        size_t low = 0;
        for (size_t high = layout.count; low < high;) {
            size_t middle = (low + high) / 2;
            if (fields->members.items[layout.first + middle].offset <= offset)
                low = middle + 1;
            else
                high = middle;
        }
        if (low > 0) {
            *member = fields->members.items[layout.first + low - 1];
            return true;
        }
        *class = layout.parent;
    }
    return false;
}

bool ga_clr_fields_find(struct ga_clr_fields *fields, ga_clr_class class, uint64_t offset,
                        struct ga_clr_field_path *path) {
    struct ga_clr_member member;
    path->depth = 0;
    while (path->depth < GA_SPOOL_PATH_MAX && find_member(fields, &class, offset, &member)) {
        if (path->depth == 0)
            path->owner = class;
        path->leaf_owner = class;
        path->names[path->depth++] = member.name;
        class = member.nested;
        offset -= member.offset;
        /* An inline array declares one element, and repeats it. */
        uint32_t size = class ? ga_clr_fields_layout(fields, class).size : 0;
        offset = size ? offset % size : offset;
    }
    return path->depth > 0;
}

void ga_clr_fields_free(struct ga_clr_fields *fields) {
    ga_map_free(&fields->layout_of_class);
    ga_array_free(&fields->layouts);
    ga_array_free(&fields->members);
}
