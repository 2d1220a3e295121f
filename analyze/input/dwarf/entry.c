#include "input/dwarf/entry.h"

#define ARRAY_DEPTH_MAX 64

bool ga_dwarf_entry_type(Dwarf_Die *entry, Dwarf_Die *type) {
    Dwarf_Attribute attribute;
    return dwarf_formref_die(dwarf_attr_integrate(entry, DW_AT_type, &attribute), type) != NULL;
}

bool ga_dwarf_entry_peel(Dwarf_Die *type) {
    if (dwarf_peel_type(type, type) != 0)
        return false;
    /* With -fdebug-types-section, this one may only stand for an entry of another unit. */
    Dwarf_Attribute signature;
    return dwarf_attr(type, DW_AT_signature, &signature) == NULL ||
           dwarf_formref_die(&signature, type) != NULL;
}

/* In all of its dimensions; 0 if one has no length. */
static uint64_t count_elements(Dwarf_Die *array) {
    uint64_t product = 1;
    Dwarf_Die dimension;
    for (int status = dwarf_child(array, &dimension); status == 0;
         status = dwarf_siblingof(&dimension, &dimension)) {
        Dwarf_Attribute bound;
        Dwarf_Word value;
        if (dwarf_formudata(dwarf_attr(&dimension, DW_AT_count, &bound), &value) == 0)
            product *= value;
        else if (dwarf_formudata(dwarf_attr(&dimension, DW_AT_upper_bound, &bound), &value) == 0)
            product *= value + 1;
        else
            return 0;
    }
    return product;
}

/* libdw's own sum loses an array whose element is in a type unit. */
uint64_t ga_dwarf_entry_size(Dwarf_Die *type) {
    Dwarf_Die part = *type;
    uint64_t count = 1;
    for (int depth = 0; depth < ARRAY_DEPTH_MAX && ga_dwarf_entry_peel(&part); depth++) {
        Dwarf_Word size;
        if (dwarf_tag(&part) != DW_TAG_array_type)
            return dwarf_aggregate_size(&part, &size) == 0 ? count * size : 0;
        count *= count_elements(&part);
        if (!ga_dwarf_entry_type(&part, &part))
            break;
    }
    return 0;
}

bool ga_dwarf_entry_has_members(Dwarf_Die *type) {
    int tag = dwarf_tag(type);
    return tag == DW_TAG_structure_type || tag == DW_TAG_union_type || tag == DW_TAG_class_type;
}

bool ga_dwarf_entry_offset(Dwarf_Die *member, uint64_t *offset) {
    int tag = dwarf_tag(member);
    if ((tag != DW_TAG_member && tag != DW_TAG_inheritance) ||
        dwarf_hasattr(member, DW_AT_bit_size) || dwarf_hasattr(member, DW_AT_declaration))
        return false;
    Dwarf_Attribute location;
    Dwarf_Op *operations;
    size_t count;
    *offset = 0;
    if (dwarf_attr(member, DW_AT_data_member_location, &location) == NULL)
        return true;
    /* libdw gives a plain number in this form too. */
    if (dwarf_getlocation(&location, &operations, &count) != 0 || count != 1 ||
        operations[0].atom != DW_OP_plus_uconst)
        return false;
    *offset = operations[0].number;
    return true;
}

/* Adds a path's parts to one that starts at `start`, leaving out "." and resolving "..". */
static void add_parts(struct ga_text *path, size_t start, const char *parts) {
    for (size_t length; *parts != '\0'; parts += length + (parts[length] == '/')) {
        length = strcspn(parts, "/");
        const char *so_far = ga_text_string(path) + start;
        const char *slash = strrchr(so_far, '/');
        if (length == 2 && ga_starts_with(parts, "..") && slash != NULL &&
            strcmp(slash, "/..") != 0) {
            ga_text_truncate(path, start + (size_t)(slash - so_far));
        } else if (length > 1 || (length == 1 && *parts != '.')) {
            ga_text_add(path, "/");
            ga_text_add_bytes(path, parts, length);
        }
    }
}

/* dwarf_decl_file takes file 0 for none, but in DWARF 5 that is how clang says the main file. */
uint32_t ga_dwarf_entry_place(Dwarf_Die *entry, struct ga_text *path) {
    Dwarf_Attribute attribute;
    Dwarf_Word number;
    Dwarf_Die unit;
    Dwarf_Half version;
    Dwarf_Files *files;
    size_t count;
    int line;
    if (dwarf_formudata(dwarf_attr_integrate(entry, DW_AT_decl_file, &attribute), &number) != 0 ||
        dwarf_cu_die(attribute.cu, &unit, &version, NULL, NULL, NULL, NULL, NULL) == NULL ||
        (number == 0 && version < 5) || dwarf_getsrcfiles(&unit, &files, &count) != 0 ||
        dwarf_decl_line(entry, &line) != 0 || line <= 0)
        return 0;
    const char *name = dwarf_filesrc(files, number, NULL, NULL);
    const char *const *folders;
    if (name == NULL || dwarf_getsrcdirs(files, &folders, &count) != 0)
        return 0;
    const char *folder = count > 0 && folders[0] != NULL ? folders[0] : "";
    if (*name != '/' && *folder != '/') {
        ga_text_add(path, name + (ga_starts_with(name, "./") ? 2 : 0));
    } else if (!path->failed) {
        size_t start = path->bytes.count;
        add_parts(path, start, *name == '/' ? "" : folder);
        add_parts(path, start, name);
    }
    return (uint32_t)line;
}
