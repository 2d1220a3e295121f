#include "input/dwarf/modules.h"

#include "base/unicode.h"

void ga_dwarf_modules_start(struct ga_dwarf_modules *modules,
                            const struct ga_spool_records *records, struct ga_heap *heap) {
    *modules = (struct ga_dwarf_modules){.heap = heap};
    size_t count = 0;
    const char *chosen_now = getenv("GENAWARE_DEBUG_DIR");
    if (chosen_now != NULL && *chosen_now != '\0')
        modules->folders[count++] = chosen_now;
    modules->folders[count] = records->debug_folder;
    for (size_t i = 0; i < records->modules.count && !modules->failed; i++)
        modules->failed = !ga_array_push(
            &modules->all, (struct ga_dwarf_module){.loaded = &records->modules.items[i]});
}

static void read_module(struct ga_dwarf_modules *modules, struct ga_dwarf_module *module) {
    if (module->is_read)
        return;
    module->is_read = true;
    ga_dwarf_file_open(&module->file, module->loaded, modules->folders);
    modules->failed |= !ga_dwarf_index_make(&module->index, &module->file);
}

const struct ga_dwarf_index *ga_dwarf_modules_index(struct ga_dwarf_modules *modules,
                                                    size_t number) {
    static const struct ga_dwarf_index empty;
    struct ga_dwarf_module *module = &modules->all.items[number];
    const char *file = basename(module->loaded->path);
    if (ga_starts_with(file, "libgenaware.") || ga_starts_with(file, "libc.so") ||
        ga_starts_with(file, "ld-linux"))
        return &empty;
    read_module(modules, module);
    return &module->index;
}

struct ga_dwarf_module *ga_dwarf_modules_find(struct ga_dwarf_modules *modules, uint64_t address) {
    for (size_t i = 0; i < modules->all.count; i++) {
        struct ga_dwarf_module *module = &modules->all.items[i];
        if (address - module->loaded->start >= module->loaded->length)
            continue;
        read_module(modules, module);
        if (module->file.dwarf == NULL && !module->is_warned_of)
            modules->failed |=
                !ga_heap_warn(modules->heap, "%s %s, so offsets stand for its names. %s.",
                              module->loaded->path, module->file.problem, module->file.remedy);
        module->is_warned_of = true;
        return module;
    }
    return NULL;
}

const char *ga_dwarf_modules_pool(struct ga_dwarf_modules *modules, const struct ga_text *text) {
    char valid[3 * GA_SPOOL_TEXT_MAX + 1];
    ga_unicode_repair(ga_text_string(text), strnlen(ga_text_string(text), GA_SPOOL_TEXT_MAX),
                      valid);
    const char *pooled = ga_names_add(&modules->heap->names, valid);
    modules->failed |= pooled == NULL || text->failed;
    return pooled ? pooled : "";
}

struct ga_declaration ga_dwarf_modules_place(struct ga_dwarf_modules *modules, Dwarf_Die *entry) {
    struct ga_text path = {0};
    struct ga_declaration declaration = {.line = ga_dwarf_entry_place(entry, &path)};
    declaration.file = ga_dwarf_modules_pool(modules, &path);
    ga_text_free(&path);
    return declaration;
}

void ga_dwarf_modules_declare(struct ga_dwarf_modules *modules, struct ga_declaration declaration) {
    if (declaration.name != NULL && declaration.line != 0)
        modules->failed |= !ga_array_push(&modules->heap->declarations, declaration);
}

void ga_dwarf_modules_free(struct ga_dwarf_modules *modules) {
    for (size_t i = 0; i < modules->all.count; i++) {
        ga_dwarf_index_free(&modules->all.items[i].index);
        ga_dwarf_file_close(&modules->all.items[i].file);
    }
    ga_array_free(&modules->all);
}
