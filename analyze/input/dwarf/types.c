#include "input/dwarf/types.h"

struct query {
    struct ga_dwarf_modules *modules;
    ga_dwarf_definitions *definitions;
    const char *name; /* with no keyword or namespace */
    int tag;          /* 0 for a name with no keyword */
    const char *file; /* the end of the path that must declare it; this is not a C string */
    size_t file_length;
    uint64_t largest;
};

const char *ga_dwarf_types_without_file(const char *c_name) {
    const char *colon = strchr(c_name, ':');
    return colon != NULL && colon[1] != ':' ? colon + 1 + strspn(colon + 1, " ") : c_name;
}

static void parse_name(const char *c_name, struct query *query) {
    static const struct {
        const char *keyword;
        int tag;
    } keywords[] = {{"struct ", DW_TAG_structure_type},
                    {"class ", DW_TAG_class_type},
                    {"union ", DW_TAG_union_type}};
    const char *name = ga_dwarf_types_without_file(c_name);
    query->file = c_name;
    query->file_length = name == c_name ? 0 : strcspn(c_name, ":");
    for (size_t i = 0; i < GA_COUNT_OF(keywords) && query->tag == 0; i++) {
        if (ga_starts_with(name, keywords[i].keyword)) {
            query->tag = keywords[i].tag;
            name += strlen(keywords[i].keyword);
        }
    }
    name += strspn(name, " ");
    for (const char *scope; (scope = strstr(name, "::")) && scope < name + strcspn(name, "<");)
        name = scope + 2;
    query->name = name;
}

static uint64_t mix_text(uint64_t hash, const char *text) {
    return ga_map_hash(hash + (text ? ga_names_hash(text, strlen(text)) : 0));
}

static uint64_t sign(Dwarf_Die *type, struct ga_declaration place) {
    uint64_t hash = mix_text(ga_map_hash(ga_dwarf_entry_size(type)) + place.line, place.file);
    Dwarf_Die member;
    for (int status = dwarf_child(type, &member); status == 0;
         status = dwarf_siblingof(&member, &member)) {
        uint64_t offset;
        if (ga_dwarf_entry_offset(&member, &offset))
            hash = mix_text(hash + offset, dwarf_diename(&member));
    }
    return hash;
}

static bool is_in_wanted_file(const struct query *query, const char *path) {
    size_t length = strlen(path);
    if (query->file_length == 0 || length < query->file_length)
        return query->file_length == 0;
    const char *end = path + length - query->file_length;
    return memcmp(end, query->file, query->file_length) == 0 && (end == path || end[-1] == '/');
}

static void add_definition(struct query *query, Dwarf_Die type) {
    struct ga_declaration place = ga_dwarf_modules_place(query->modules, &type);
    if (!is_in_wanted_file(query, place.file) || ga_dwarf_entry_size(&type) > query->largest)
        return;
    struct ga_dwarf_definition definition = {type, sign(&type, place)};
    for (size_t i = 0; i < query->definitions->count; i++) {
        if (query->definitions->items[i].signature == definition.signature)
            return;
    }
    query->modules->failed |= !ga_array_push(query->definitions, definition);
}

static void add_tagged(struct query *query, const struct ga_dwarf_index *index, const char *name,
                       int wanted) {
    size_t count = 0;
    const struct ga_dwarf_type *types = name ? ga_dwarf_index_types(index, name, &count) : NULL;
    for (size_t i = 0; i < count; i++) {
        Dwarf_Die type = types[i].entry;
        int tag = dwarf_tag(&type);
        if (tag != DW_TAG_typedef &&
            (wanted == 0 || (tag == DW_TAG_union_type) == (wanted == DW_TAG_union_type)))
            add_definition(query, type);
    }
}

/* False if there is no such typedef. */
static bool add_typedefs(struct query *query, const struct ga_dwarf_index *index) {
    size_t count;
    const struct ga_dwarf_type *types = ga_dwarf_index_types(index, query->name, &count);
    bool found = false;
    Dwarf_Die opaque = {0};
    for (size_t i = 0; i < count; i++) {
        Dwarf_Die type = types[i].entry;
        if (dwarf_tag(&type) != DW_TAG_typedef)
            continue;
        found = true;
        if (!ga_dwarf_entry_peel(&type))
            continue;
        if (dwarf_hasattr(&type, DW_AT_declaration))
            opaque = type;
        else if (ga_dwarf_entry_has_members(&type) || dwarf_tag(&type) == DW_TAG_array_type)
            add_definition(query, type);
    }
    /* The one unit that defines the struct may not use its typedef. */
    if (opaque.addr != NULL)
        add_tagged(query, index, dwarf_diename(&opaque), dwarf_tag(&opaque));
    return found;
}

static void search(struct query *query, const struct ga_dwarf_index *index) {
    if (query->tag != 0 || !add_typedefs(query, index))
        add_tagged(query, index, query->name, query->tag);
}

void ga_dwarf_types_find(struct ga_dwarf_modules *modules, const struct ga_type_record *record,
                         ga_dwarf_definitions *definitions) {
    struct query query = {.modules = modules, .definitions = definitions, .largest = UINT64_MAX};
    parse_name(record->c_name, &query);
    const struct ga_dwarf_module *home = ga_dwarf_modules_find(modules, record->named_at);
    if (home == NULL)
        home = ga_dwarf_modules_find(modules, record->host_address);
    if (home == NULL || home->file.dwarf == NULL)
        return;
    search(&query, &home->index);
    if (definitions->count > 0)
        return;
    query.largest = record->object_size;
    for (size_t i = 0; i < modules->all.count; i++)
        search(&query, ga_dwarf_modules_index(modules, i));
    if (definitions->count == 0)
        modules->failed |= !ga_heap_warn(
            modules->heap,
            "The debug information has no struct or union \"%s\", so its members show as offsets. "
            "Check the c_type, and build with -g -fno-eliminate-unused-debug-types.",
            record->c_name);
}
