#include "input/dwarf/labels.h"

#include "base/units.h"
#include "input/dwarf/path.h"

#include <inttypes.h>

#define ALIASES_MAX 4

struct variable {
    struct ga_label_record *label;
    struct ga_declaration declaration;
};

struct namer {
    struct ga_dwarf_modules *modules;
    GA_ARRAY(struct variable) variables;
    struct ga_text text;
    const struct ga_dwarf_symbol *last_copy;
    struct ga_dwarf_symbol completed;
    uint64_t offsets; /* names that are no more than an offset */
};

/* An ELF symbol's name may end in a version: "stdout@GLIBC_2.2.5". */
static int name_length(const struct ga_dwarf_symbol *symbol) {
    return (int)strcspn(symbol->name, "@");
}

/* A program that uses a library's variable has its storage, by a copy relocation, while the library
 * has its entry. Leaves the symbol as it is unless exactly one library fits. */
static void find_original(struct ga_dwarf_modules *modules, struct ga_dwarf_symbol *copy) {
    const struct ga_dwarf_symbol *original = NULL;
    size_t length = (size_t)name_length(copy);
    for (size_t i = 0; i < modules->all.count; i++) {
        const ga_dwarf_symbols *variables = &ga_dwarf_modules_index(modules, i)->variables;
        for (size_t j = 0; j < variables->count; j++) {
            const struct ga_dwarf_symbol *other = &variables->items[j];
            if (!other->has_entry || !other->is_external || other->size != copy->size ||
                strncmp(other->name, copy->name, length) != 0 || other->name[length] != '\0')
                continue;
            if (original != NULL)
                return;
            original = other;
        }
    }
    if (original != NULL) {
        copy->has_entry = true;
        copy->entry = original->entry;
    }
}

/* The slots of one array come one after another, so the last answer is kept. */
static const struct ga_dwarf_symbol *complete_copy(struct namer *namer,
                                                   const struct ga_dwarf_symbol *symbol) {
    if (namer->last_copy != symbol) {
        namer->last_copy = symbol;
        namer->completed = *symbol;
        find_original(namer->modules, &namer->completed);
    }
    return &namer->completed;
}

/* A linker may fold functions that have the same code, and then any of them could be meant. */
static void write_function(struct ga_text *text, const struct ga_dwarf_symbol *symbols,
                           size_t count) {
    size_t written = 0;
    for (size_t i = 0; i < count && written <= ALIASES_MAX; i++) {
        if (i > 0 && strcmp(symbols[i].name, symbols[i - 1].name) == 0)
            continue;
        if (written++ < ALIASES_MAX)
            ga_text_format(text, "%s%.*s", i ? "|" : "", name_length(&symbols[i]), symbols[i].name);
        else
            ga_text_add(text, "|...");
    }
}

static void write_variable(struct namer *namer, const struct ga_dwarf_symbol *symbol,
                           uint64_t address) {
    uint64_t offset = address - symbol->address + symbol->offset;
    if (symbol->function != NULL)
        ga_text_format(&namer->text, "%s::", symbol->function);
    ga_text_add_bytes(&namer->text, symbol->name, (size_t)name_length(symbol));
    Dwarf_Die entry = symbol->entry;
    Dwarf_Die type;
    struct ga_dwarf_path path = {0};
    if (symbol->has_entry && ga_dwarf_entry_type(&entry, &type) &&
        ga_dwarf_path_find(&type, offset, &path)) {
        ga_text_add(&namer->text, ga_text_string(&path.name));
    } else if (offset > 0) {
        ga_text_format(&namer->text, "+0x%" PRIx64, offset);
        namer->offsets++;
    }
    namer->text.failed |= path.name.failed;
    ga_text_free(&path.name);
}

static void name_label(struct namer *namer, struct ga_label_record *label) {
    const struct ga_dwarf_module *module = ga_dwarf_modules_find(namer->modules, label->address);
    if (module == NULL)
        return;
    bool is_function = label->kind == GA_SPOOL_LABEL_METHOD;
    uint64_t address = label->address - module->loaded->bias;
    size_t count;
    const struct ga_dwarf_symbol *symbols = ga_dwarf_index_symbols(
        is_function ? &module->index.functions : &module->index.variables, address, &count);
    ga_text_truncate(&namer->text, 0);
    if (symbols == NULL) {
        ga_text_format(&namer->text, "%s+0x%" PRIx64, basename(module->loaded->path), address);
        namer->offsets++;
    } else if (is_function) {
        write_function(&namer->text, symbols, count);
    } else {
        if (!symbols->has_entry && symbols->is_external && module->file.dwarf != NULL)
            symbols = complete_copy(namer, symbols);
        write_variable(namer, symbols, address);
    }
    label->name = ga_dwarf_modules_pool(namer->modules, &namer->text);
    if (symbols == NULL || is_function || !symbols->has_entry)
        return;
    Dwarf_Die entry = symbols->entry;
    struct variable variable = {label, ga_dwarf_modules_place(namer->modules, &entry)};
    variable.declaration.name = label->name;
    namer->modules->failed |= !ga_array_push(&namer->variables, variable);
}

static int compare_variables(const void *left, const void *right) {
    const struct ga_declaration *a = &((const struct variable *)left)->declaration;
    const struct ga_declaration *b = &((const struct variable *)right)->declaration;
    if (a->name != b->name)
        return strcmp(a->name, b->name);
    return a->file != b->file ? strcmp(a->file, b->file) : GA_ORDER(a->line, b->line);
}

/* Holders go by name, so two files' statics of one name would be one finding. */
static void declare_namesakes(struct namer *namer, struct variable *variables, size_t count) {
    bool differ = variables[0].declaration.file != variables[count - 1].declaration.file;
    for (size_t i = 0; i < count; i++) {
        struct ga_declaration declaration = variables[i].declaration;
        if (differ && declaration.line != 0) {
            ga_text_truncate(&namer->text, 0);
            ga_text_format(&namer->text, "%s (%s)", declaration.name, basename(declaration.file));
            declaration.name = ga_dwarf_modules_pool(namer->modules, &namer->text);
            variables[i].label->name = declaration.name;
        }
        if (i == 0 || compare_variables(&variables[i - 1], &variables[i]) != 0)
            ga_dwarf_modules_declare(namer->modules, declaration);
    }
}

void ga_dwarf_labels_name(struct ga_dwarf_modules *modules, struct ga_spool_records *records) {
    struct namer namer = {.modules = modules};
    for (size_t i = 0; i < records->labels.count && !modules->failed; i++) {
        if (records->labels.items[i].address != 0)
            name_label(&namer, &records->labels.items[i]);
    }
    ga_array_sort(&namer.variables, compare_variables);
    struct variable *variables = namer.variables.items;
    for (size_t first = 0, end = 0; first < namer.variables.count; first = end) {
        while (end < namer.variables.count &&
               variables[end].declaration.name == variables[first].declaration.name)
            end++;
        declare_namesakes(&namer, &variables[first], end - first);
    }
    if (namer.offsets > 0)
        modules->failed |=
            !ga_heap_warn(modules->heap, "Variables and functions that show as offsets: %s.",
                          ga_units_count(namer.offsets).text);
    ga_array_free(&namer.variables);
    ga_text_free(&namer.text);
}
