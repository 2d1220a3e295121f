/* The modules of a spool, each read when a name is first wanted from it. */
#ifndef GA_INPUT_DWARF_MODULES_H
#define GA_INPUT_DWARF_MODULES_H

#include "input/dwarf/index.h"
#include "input/spool/records.h"

struct ga_dwarf_module {
    const struct ga_spool_module *loaded;
    bool is_read;
    bool is_warned_of;
    struct ga_dwarf_file file;
    struct ga_dwarf_index index;
};

/* Running out of memory is remembered in `failed`, here and by the users of this struct. */
struct ga_dwarf_modules {
    struct ga_heap *heap;
    const char *folders[3];
    GA_ARRAY(struct ga_dwarf_module) all;
    bool failed;
};

/* The records must outlive the modules. */
void ga_dwarf_modules_start(struct ga_dwarf_modules *modules,
                            const struct ga_spool_records *records, struct ga_heap *heap);

/* For a search through all modules: the index of this one, which is empty for the C library and for
 * libgenaware. They have private types with everyday names, and nothing of a host's. */
const struct ga_dwarf_index *ga_dwarf_modules_index(struct ga_dwarf_modules *modules,
                                                    size_t number);

/* The module that has this address, read, or NULL. It warns if that has no debug information. */
struct ga_dwarf_module *ga_dwarf_modules_find(struct ga_dwarf_modules *modules, uint64_t address);

/* The heap's copy of a text from debug information, made valid and cut to the spool's limit. */
const char *ga_dwarf_modules_pool(struct ga_dwarf_modules *modules, const struct ga_text *text);

/* Where an entry is declared. The line is 0 if that is not known. */
struct ga_declaration ga_dwarf_modules_place(struct ga_dwarf_modules *modules, Dwarf_Die *entry);

/* Adds it to the heap, if it has a name and a line. */
void ga_dwarf_modules_declare(struct ga_dwarf_modules *modules, struct ga_declaration declaration);

void ga_dwarf_modules_free(struct ga_dwarf_modules *modules);

#endif
