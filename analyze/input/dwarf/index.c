#include "input/dwarf/index.h"

#include <gelf.h>

#define DEPTH_MAX 64

/* The linker gives what it discarded an address of 0, or of nearly all ones. */
static bool add_symbol(ga_dwarf_symbols *symbols, struct ga_dwarf_symbol symbol) {
    return symbol.name == NULL || *symbol.name == '\0' || symbol.address == 0 || symbol.size == 0 ||
           symbol.address > INT64_MAX || ga_array_push(symbols, symbol);
}

static bool read_address(Dwarf_Attribute *location, Dwarf_Op *operation, uint64_t *address) {
    Dwarf_Attribute stored;
    *address = operation->number;
    if (operation->atom == DW_OP_addrx || operation->atom == DW_OP_GNU_addr_index)
        return dwarf_getlocation_attr(location, operation, &stored) == 0 &&
               dwarf_formaddr(&stored, address) == 0;
    return operation->atom == DW_OP_addr;
}

static bool add_variable(struct ga_dwarf_index *index, Dwarf_Die *entry, const char *function) {
    Dwarf_Attribute location;
    Dwarf_Op *operations;
    size_t count;
    Dwarf_Die type;
    if (dwarf_attr(entry, DW_AT_location, &location) == NULL ||
        dwarf_getlocation(&location, &operations, &count) != 0 ||
        !ga_dwarf_entry_type(entry, &type))
        return true;
    struct ga_dwarf_symbol symbol = {
        .name = dwarf_diename(entry), .function = function, .has_entry = true, .entry = *entry};
    symbol.is_external = dwarf_hasattr_integrate(entry, DW_AT_external);
    if (count == 1 && read_address(&location, operations, &symbol.address)) {
        symbol.size = ga_dwarf_entry_size(&type);
        return add_symbol(&index->variables, symbol);
    }
    for (size_t i = 0, first = 0; i < count; i++) {
        if (operations[i].atom != DW_OP_piece)
            continue;
        symbol.size = operations[i].number;
        if (i == first + 1 && read_address(&location, &operations[first], &symbol.address) &&
            !add_symbol(&index->variables, symbol))
            return false;
        symbol.offset += symbol.size;
        first = i + 1;
    }
    return true;
}

/* An optimized function may have a hot and a cold range, in either order. */
static bool add_function(struct ga_dwarf_index *index, Dwarf_Die *entry) {
    struct ga_dwarf_symbol symbol = {
        .size = 1, .name = dwarf_diename(entry), .has_entry = true, .entry = *entry};
    Dwarf_Addr base;
    Dwarf_Addr end;
    for (ptrdiff_t at = 0; (at = dwarf_ranges(entry, at, &base, &symbol.address, &end)) > 0;) {
        if (!add_symbol(&index->functions, symbol))
            return false;
    }
    return true;
}

static bool add_entry(struct ga_dwarf_index *index, Dwarf_Die *entry, const char *function) {
    int tag = dwarf_tag(entry);
    if (tag == DW_TAG_variable)
        return add_variable(index, entry, function);
    if (tag == DW_TAG_subprogram)
        return add_function(index, entry);
    if (tag != DW_TAG_typedef &&
        (!ga_dwarf_entry_has_members(entry) || dwarf_hasattr(entry, DW_AT_declaration)))
        return true;
    const char *name = dwarf_diename(entry);
    return name == NULL || ga_array_push(&index->types, (struct ga_dwarf_type){name, *entry});
}

static bool is_scope(Dwarf_Die *entry) {
    int tag = dwarf_tag(entry);
    return tag == DW_TAG_subprogram || tag == DW_TAG_lexical_block || tag == DW_TAG_namespace ||
           ga_dwarf_entry_has_members(entry);
}

static bool add_unit(struct ga_dwarf_index *index, Dwarf_Die *unit) {
    struct {
        Dwarf_Die next;
        const char *function;
    } scopes[DEPTH_MAX] = {0};
    size_t depth = dwarf_child(unit, &scopes[0].next) == 0;
    while (depth > 0) {
        Dwarf_Die entry = scopes[depth - 1].next;
        const char *function = scopes[depth - 1].function;
        if (!add_entry(index, &entry, function))
            return false;
        if (dwarf_siblingof(&entry, &scopes[depth - 1].next) != 0)
            depth--;
        if (depth < DEPTH_MAX && is_scope(&entry) && dwarf_child(&entry, &scopes[depth].next) == 0)
            scopes[depth++].function =
                dwarf_tag(&entry) == DW_TAG_subprogram ? dwarf_diename(&entry) : function;
    }
    return true;
}

static bool add_units(struct ga_dwarf_index *index, Dwarf *dwarf) {
    Dwarf_CU *unit = NULL;
    uint8_t kind;
    Dwarf_Die entry;
    Dwarf_Die split;
    while (dwarf != NULL && dwarf_get_units(dwarf, unit, &unit, NULL, &kind, &entry, &split) == 0) {
        /* With -gsplit-dwarf the entries are in a .dwo file, which libdw checks by its id. */
        Dwarf_Die *top = kind == DW_UT_skeleton ? &split : &entry;
        if (top->addr != NULL && !add_unit(index, top))
            return false;
    }
    return true;
}

static bool add_symbol_table(struct ga_dwarf_index *index, Elf *elf) {
    for (Elf_Scn *section = NULL; elf != NULL && (section = elf_nextscn(elf, section)) != NULL;) {
        GElf_Shdr header;
        if (gelf_getshdr(section, &header) == NULL || header.sh_type != SHT_SYMTAB)
            continue;
        Elf_Data *data = elf_getdata(section, NULL);
        GElf_Sym found;
        for (int i = 0; data != NULL && gelf_getsym(data, i, &found) != NULL; i++) {
            int kind = GELF_ST_TYPE(found.st_info);
            struct ga_dwarf_symbol symbol = {.address = found.st_value,
                                             .size = kind == STT_FUNC ? 1 : found.st_size,
                                             .name =
                                                 elf_strptr(elf, header.sh_link, found.st_name)};
            symbol.is_external = GELF_ST_BIND(found.st_info) != STB_LOCAL;
            if ((kind == STT_FUNC || kind == STT_OBJECT) &&
                !add_symbol(kind == STT_FUNC ? &index->functions : &index->variables, symbol))
                return false;
        }
    }
    return true;
}

static int compare_types(const void *a, const void *b) {
    return strcmp(((const struct ga_dwarf_type *)a)->name, ((const struct ga_dwarf_type *)b)->name);
}

static int compare_symbols(const void *left, const void *right) {
    const struct ga_dwarf_symbol *a = left;
    const struct ga_dwarf_symbol *b = right;
    if (a->address != b->address)
        return GA_ORDER(a->address, b->address);
    return a->has_entry != b->has_entry ? GA_ORDER(a->has_entry, b->has_entry)
                                        : strcmp(a->name, b->name);
}

bool ga_dwarf_index_make(struct ga_dwarf_index *index, const struct ga_dwarf_file *file) {
    if (!add_units(index, file->dwarf) ||
        !add_units(index, file->dwarf ? dwarf_getalt(file->dwarf) : NULL) ||
        !add_symbol_table(index, file->separate.elf ? file->separate.elf : file->own.elf))
        return false;
    ga_array_sort(&index->types, compare_types);
    ga_array_sort(&index->variables, compare_symbols);
    ga_array_sort(&index->functions, compare_symbols);
    return true;
}

const struct ga_dwarf_type *ga_dwarf_index_types(const struct ga_dwarf_index *index,
                                                 const char *name, size_t *count) {
    const struct ga_dwarf_type *types = index->types.items;
    size_t first = 0;
    for (size_t end = index->types.count; first < end;) {
        size_t middle = first + (end - first) / 2;
        if (strcmp(types[middle].name, name) < 0)
            first = middle + 1;
        else
            end = middle;
    }
    *count = 0;
    while (first + *count < index->types.count && strcmp(types[first + *count].name, name) == 0)
        ++*count;
    return *count > 0 ? &types[first] : NULL;
}

const struct ga_dwarf_symbol *ga_dwarf_index_symbols(const ga_dwarf_symbols *symbols,
                                                     uint64_t address, size_t *count) {
    size_t after = 0;
    for (size_t end = symbols->count; after < end;) {
        size_t middle = after + (end - after) / 2;
        if (symbols->items[middle].address <= address)
            after = middle + 1;
        else
            end = middle;
    }
    for (*count = 0; *count < after; ++*count) {
        const struct ga_dwarf_symbol *last = &symbols->items[after - 1];
        const struct ga_dwarf_symbol *symbol = last - *count;
        if (symbol->address != last->address || symbol->has_entry != last->has_entry ||
            address - symbol->address >= symbol->size)
            break;
    }
    return *count > 0 ? &symbols->items[after - *count] : NULL;
}

void ga_dwarf_index_free(struct ga_dwarf_index *index) {
    ga_array_free(&index->types);
    ga_array_free(&index->variables);
    ga_array_free(&index->functions);
}
