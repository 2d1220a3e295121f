#include "input/dwarf/names.h"

#include "input/dwarf/labels.h"
#include "input/dwarf/path.h"
#include "input/dwarf/types.h"

/* In `by_place`: looked up before, with no name. */
#define NO_NAME (GA_NONE - 1)
#define OFFSET_BITS 40

/* The elements of an array are too many to look up and remember one by one. */
#define RUNS_MAX 16

struct run {
    struct ga_dwarf_run offsets;
    ga_field_id field;
};

struct layout {
    bool is_looked_up;
    bool is_warned_of;
    ga_dwarf_definitions definitions;
    GA_ARRAY(struct run) runs;
};

struct ga_dwarf {
    const struct ga_spool_records *records;
    struct ga_dwarf_modules modules;
    struct layout *layouts; /* by type */
    struct ga_map by_place; /* a type and an offset */
    struct ga_map by_name;  /* the same with a pooled name's hash */
};

struct ga_dwarf *ga_dwarf_open(struct ga_spool_records *records, struct ga_heap *heap) {
    struct ga_dwarf *dwarf = calloc(1, sizeof *dwarf);
    if (dwarf == NULL)
        return NULL;
    dwarf->records = records;
    ga_dwarf_modules_start(&dwarf->modules, records, heap);
    dwarf->layouts = calloc(records->types.count + 1, sizeof *dwarf->layouts);
    dwarf->modules.failed |= dwarf->layouts == NULL;
    ga_dwarf_labels_name(&dwarf->modules, records);
    return dwarf;
}

static ga_field_id intern_field(struct ga_dwarf *dwarf, ga_type_id type, const char *path,
                                struct ga_declaration declaration) {
    struct ga_heap *heap = dwarf->modules.heap;
    const char *name = ga_names_add(&heap->names, path + (*path == '.'));
    uint64_t key = ga_map_hash((uintptr_t)name) + type;
    ga_field_id id = ga_map_get(&dwarf->by_name, key);
    if (id != GA_NONE && heap->fields.items[id].name == name &&
        heap->fields.items[id].owner == type)
        return id;
    id = (ga_field_id)heap->fields.count;
    struct ga_field field = {.name = name,
                             .owner = type,
                             .leaf_owner = type,
                             .flags = *path == '[' ? GA_FIELD_ELEMENT : 0};
    declaration.name = ga_names_format(&heap->names, "%s%s", heap->types.items[type].name, path);
    dwarf->modules.failed |= name == NULL || declaration.name == NULL ||
                             !ga_array_push(&heap->fields, field) ||
                             !ga_map_put(&dwarf->by_name, key, id);
    ga_dwarf_modules_declare(&dwarf->modules, declaration);
    return dwarf->modules.failed ? GA_NONE : id;
}

/* Its name is the path, or NULL if the definition has no reference there. */
static struct ga_declaration find_member(struct ga_dwarf *dwarf, Dwarf_Die type, uint64_t offset,
                                         struct ga_dwarf_run *run) {
    struct ga_declaration member = {0};
    struct ga_dwarf_path path;
    if (ga_dwarf_path_find(&type, offset, &path)) {
        if (path.has_member)
            member = ga_dwarf_modules_place(&dwarf->modules, &path.member);
        member.name = ga_dwarf_modules_pool(&dwarf->modules, &path.name);
    }
    dwarf->modules.failed |= path.name.failed;
    *run = path.run;
    ga_text_free(&path.name);
    return member;
}

static void warn_of_rivals(struct ga_dwarf *dwarf, ga_type_id type) {
    const char *name = dwarf->records->types.items[type].c_name;
    struct layout *layout = &dwarf->layouts[type];
    if (!layout->is_warned_of)
        dwarf->modules.failed |= !ga_heap_warn(
            dwarf->modules.heap,
            "%zu different types are named \"%s\", so its members show as offsets. Put the file "
            "that defines it into the c_type: \"FILE.c:%s\".",
            layout->definitions.count, name, ga_dwarf_types_without_file(name));
    layout->is_warned_of = true;
}

/* Where several types have the name, they all have to agree. */
static ga_field_id look_up(struct ga_dwarf *dwarf, ga_type_id type, uint64_t offset,
                           struct ga_dwarf_run *run) {
    const ga_dwarf_definitions *definitions = &dwarf->layouts[type].definitions;
    struct ga_declaration member = find_member(dwarf, definitions->items[0].type, offset, run);
    for (size_t i = 1; i < definitions->count; i++) {
        struct ga_declaration rival = find_member(dwarf, definitions->items[i].type, offset, run);
        run->stride = 0;
        if (rival.name != member.name) {
            warn_of_rivals(dwarf, type);
            return GA_NONE;
        }
        if (rival.file != member.file || rival.line != member.line)
            member.line = 0;
    }
    return member.name != NULL ? intern_field(dwarf, type, member.name, member) : GA_NONE;
}

ga_field_id ga_dwarf_field(struct ga_dwarf *dwarf, ga_type_id type, uint64_t offset) {
    const struct ga_type_record *record = &dwarf->records->types.items[type];
    if (record->c_name == NULL || offset >= GA_SPOOL_NAMED_OFFSET || dwarf->modules.failed)
        return GA_NONE;
    uint64_t key = (uint64_t)type << OFFSET_BITS | offset;
    ga_field_id field = ga_map_get(&dwarf->by_place, key);
    if (field != GA_NONE)
        return field == NO_NAME ? GA_NONE : field;

    struct layout *layout = &dwarf->layouts[type];
    for (size_t i = 0; i < layout->runs.count; i++) {
        const struct ga_dwarf_run *run = &layout->runs.items[i].offsets;
        if (offset >= run->start && offset < run->end && (offset - run->start) % run->stride == 0)
            return layout->runs.items[i].field;
    }
    if (!layout->is_looked_up)
        ga_dwarf_types_find(&dwarf->modules, record, &layout->definitions);
    layout->is_looked_up = true;
    if (layout->definitions.count == 0)
        return GA_NONE;

    struct run run;
    run.field = look_up(dwarf, type, offset, &run.offsets);
    if (run.offsets.stride != 0 && layout->runs.count < RUNS_MAX)
        dwarf->modules.failed |= !ga_array_push(&layout->runs, run);
    else
        dwarf->modules.failed |=
            !ga_map_put(&dwarf->by_place, key, run.field == GA_NONE ? NO_NAME : run.field);
    return run.field;
}

bool ga_dwarf_close(struct ga_dwarf *dwarf) {
    if (dwarf == NULL)
        return true;
    bool ok = !dwarf->modules.failed;
    for (size_t i = 0; dwarf->layouts != NULL && i < dwarf->records->types.count; i++) {
        ga_array_free(&dwarf->layouts[i].definitions);
        ga_array_free(&dwarf->layouts[i].runs);
    }
    free(dwarf->layouts);
    ga_map_free(&dwarf->by_place);
    ga_map_free(&dwarf->by_name);
    ga_dwarf_modules_free(&dwarf->modules);
    free(dwarf);
    return ok;
}
