#include "input/assembly/application.h"

#include "base/text.h"
#include "rules/origin.h"

#define MOST_NAMED 3

enum problem {
    NO_FILE,
    DAMAGED_FILE,
    OTHER_BUILD,
    DAMAGED_PDB,
    OTHER_PDB,
    UNCHECKED,
    NO_PROBLEM
};

/* Each goes on with the names of the assemblies. */
static const char *const sentences[NO_PROBLEM] = {
    [NO_FILE] =
        "Source lines are missing, as these assemblies were not found (see import --symbols)",
    [DAMAGED_FILE] = "Source lines are missing, as the files of these assemblies are damaged",
    [OTHER_BUILD] =
        "Source lines are missing, as the files of these assemblies are not the builds that ran",
    [DAMAGED_PDB] =
        "Methods stand in for source lines, as the PDBs of these assemblies are damaged",
    [OTHER_PDB] =
        "Methods stand in for source lines, as the PDBs of these assemblies are of other builds",
    [UNCHECKED] =
        "Source lines may be wrong, as the input does not say which builds of these assemblies ran",
};

static bool list_by_type(struct ga_application *application, const struct ga_heap *heap,
                         const char *symbols, struct ga_map *users) {
    for (ga_type_id id = 0; id < heap->types.count; id++) {
        const char *name = heap->types.items[id].assembly.name;
        if (name == NULL || ga_map_get(users, (uintptr_t)name) != GA_NONE ||
            ga_origin_of_type(heap, id) != GA_ORIGIN_USER)
            continue;
        if (!ga_map_put(users, (uintptr_t)name, 0))
            return false;
        if (symbols == NULL || heap->loaded.count > 0)
            continue;
        struct ga_assembly_search search = {
            .path = ga_names_format(&application->names, "%s.dll", name), .symbols = symbols};
        if (search.path == NULL || !ga_array_push(&application->wanted, search))
            return false;
    }
    return true;
}

bool ga_application_list(struct ga_application *application, const struct ga_heap *heap,
                         const char *symbols_or_null) {
    struct ga_map users = {0}; /* has the names of those with a type that is the user's */
    struct ga_map builds = {0};
    bool ok = list_by_type(application, heap, symbols_or_null, &users);
    for (size_t i = 0; ok && i < heap->loaded.count; i++) {
        const struct ga_loaded_assembly *loaded = &heap->loaded.items[i];
        if (loaded->assembly.origin != GA_ORIGIN_USER &&
            ga_map_get(&users, (uintptr_t)loaded->assembly.name) == GA_NONE)
            continue;
        struct ga_assembly_search search = {loaded->path, loaded->build, heap->executable,
                                            symbols_or_null};
        uint32_t number =
            ga_map_number(&builds, ga_names_hash((const char *)loaded->build, GA_GUID_SIZE));
        ok = number < application->wanted.count ||
             (number != GA_NONE && ga_array_push(&application->wanted, search));
        /* It may have been loaded from bytes as well as from its file. */
        if (ok && loaded->path[0] == '/')
            application->wanted.items[number] = search;
    }
    ga_map_free(&users);
    ga_map_free(&builds);
    return ok;
}

static enum problem problem_of(const struct ga_assembly_search *search,
                               const struct ga_assembly_file *file) {
    if (file->match == GA_FILE_MISSING)
        return NO_FILE;
    if (file->match != GA_FILE_FOUND)
        return file->match == GA_FILE_DAMAGED ? DAMAGED_FILE : OTHER_BUILD;
    if (file->pdb_match == GA_FILE_DAMAGED || file->pdb_match == GA_FILE_OF_OTHER_BUILD)
        return file->pdb_match == GA_FILE_DAMAGED ? DAMAGED_PDB : OTHER_PDB;
    return search->build == NULL ? UNCHECKED : NO_PROBLEM;
}

bool ga_application_open(struct ga_application *application, struct ga_line_table *table) {
    struct ga_text notes[NO_PROBLEM] = {0};
    size_t counts[NO_PROBLEM] = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < application->wanted.count; i++) {
        const struct ga_assembly_search *search = &application->wanted.items[i];
        struct ga_assembly_file file;
        ga_assembly_file_open(search, &file);
        enum problem problem = problem_of(search, &file);
        if (problem != NO_PROBLEM && counts[problem]++ < MOST_NAMED)
            ga_text_format(&notes[problem], "%s%s %s",
                           counts[problem] > 1 ? "" : sentences[problem],
                           counts[problem] > 1 ? "," : ":", basename(search->path));
        if (file.match != GA_FILE_FOUND || !(ok = ga_array_push(&application->files, file)))
            ga_assembly_file_close(&file);
    }
    for (size_t problem = 0; problem < NO_PROBLEM; problem++) {
        if (counts[problem] > MOST_NAMED)
            ga_text_format(&notes[problem], " and %zu more", counts[problem] - MOST_NAMED);
        ga_text_add(&notes[problem], ".");
        ok = ok && !notes[problem].failed &&
             (counts[problem] == 0 || ga_line_table_note(table, ga_text_string(&notes[problem])));
        ga_text_free(&notes[problem]);
    }
    return ok;
}

void ga_application_free(struct ga_application *application) {
    for (size_t i = 0; i < application->files.count; i++)
        ga_assembly_file_close(&application->files.items[i]);
    ga_array_free(&application->files);
    ga_array_free(&application->wanted);
    ga_names_free(&application->names);
}
