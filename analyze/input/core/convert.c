#include "input/core/convert.h"

#include "base/text.h"
#include "base/units.h"
#include "dotnet/loaded_classes.h"
#include "dotnet/names/counted.h"
#include "dotnet/names/naming.h"
#include "dotnet/versions.h"
#include "dotnet/walk/walk.h"
#include "input/core/exhaustion.h"
#include "input/core/reflection.h"
#include "input/core/roots.h"

#include <stdio.h>
#include <sys/stat.h>

/* Before that, a core of type Heap lacks the descriptor, and the layouts are found without it. */
#define FIRST_TO_NEED_CONTRACT 11

#define DEPS_ENDING ".deps.json"
#define DEPS_SIZE_MAX ((off_t)8 << 20)

struct converter {
    const struct ga_core_memory *memory;
    struct ga_dac dac;
    struct ga_core_reflector reflector;
    struct ga_pages modules;
    struct ga_pages threads;
    struct ga_core_collector collector;
    struct ga_clr_gc_state state;
    struct ga_clr_registry registry;
    struct ga_walk walk;
};

static void *copy_of(const struct ga_core_memory *memory, uint64_t address, uint64_t size) {
    void *copy = malloc(size + 1);
    if (copy != NULL && ga_core_memory_read(memory, address, copy, size) == size)
        return copy;
    free(copy);
    return NULL;
}

/* The collector has a descriptor of its own, which knows nothing of classes. */
static bool read_layouts(const struct ga_core_memory *memory, struct ga_error *error) {
    struct ga_clr_contract contract;
    for (uint64_t at = 0;
         (at = ga_core_runtime_search(memory->core, memory->runtime, at + 1, GA_CLR_CONTRACT_MAGIC,
                                      sizeof contract.magic)) != 0;) {
        if (ga_core_memory_read(memory, at, &contract, sizeof contract) < sizeof contract)
            continue;
        contract.json = copy_of(memory, (uintptr_t)contract.json, contract.length);
        contract.pointers =
            copy_of(memory, (uintptr_t)contract.pointers, contract.pointer_count * GA_CLR_WORD);
        uint64_t offset;
        bool is_it = contract.json != NULL && contract.pointers != NULL &&
                     ga_clr_contract_offset(&contract, "MethodTable", "BaseSize", &offset);
        bool is_known = is_it && ga_clr_layouts_read(&contract);
        free((void *)contract.json);
        free((void *)contract.pointers);
        if (is_it)
            return is_known ||
                   ga_fail(error,
                           "%s is of %s, whose classes this genaware cannot read: upgrade it",
                           memory->core->path, memory->runtime->name);
    }
    return memory->runtime->major < FIRST_TO_NEED_CONTRACT ||
           ga_fail(error, "%s " GA_CORE_HAS_NO_HEAP, memory->core->path);
}

static void module_path(struct converter *converter, size_t index,
                        char path[GA_CLR_MODULE_PATH_SIZE]) {
    const ga_clr_module *modules = converter->modules.bytes;
    path[0] = '\0';
    if (index < GA_PAGES_COUNT(&converter->modules, *modules))
        ga_core_reflection.module_path(&converter->reflector.interface, modules[index], path);
}

/* It tells libraries from the user's code, and is at hand on the machine that ran the program. */
static void write_deps(struct ga_spool_writer *spool, const char *program) {
    char path[GA_CLR_MODULE_PATH_SIZE + sizeof DEPS_ENDING];
    if (program[0] != '/' || !ga_ends_with(program, ".dll"))
        return;
    snprintf(path, sizeof path, "%.*s" DEPS_ENDING, (int)(strlen(program) - strlen(".dll")),
             program);
    struct stat status;
    struct ga_input_file file = {0};
    struct ga_error error;
    if (stat(path, &status) == 0 && S_ISREG(status.st_mode) &&
        ga_input_file_open(path, &file, &error) && file.length > 0 &&
        file.length <= DEPS_SIZE_MAX) {
        GA_SPOOL_PUT_ALL(spool, GA_SPOOL_DEPS, file.length);
        ga_spool_add_bytes(spool, file.bytes, file.length);
    }
    ga_input_file_close(&file);
}

static void write_circumstances(struct converter *converter) {
    const struct ga_core *core = converter->memory->core;
    uint64_t limit = ga_core_heap_limit(converter->memory, &converter->collector);
    const struct ga_dac_thread *exhausted =
        ga_core_exhausted_thread(&converter->dac, &converter->threads);
    struct ga_text cause = {0};
    if (exhausted != NULL) {
        ga_text_format(&cause, "Out of memory: thread %u threw an OutOfMemoryException",
                       exhausted->os_id);
        if (limit != GA_UNKNOWN)
            ga_text_format(&cause, ", under a heap limit of %s", ga_units_size(limit).text);
        ga_text_add(&cause, ".");
    }
    /* The program's assembly is the first after the runtime's own. */
    char program[GA_CLR_MODULE_PATH_SIZE];
    module_path(converter, 1, program);
    struct ga_spool_writer *spool = &converter->walk.spool;
    ga_spool_add_capture(
        spool, &(struct ga_spool_capture){
                   .pid = core->pid,
                   .collection =
                       &(struct ga_collection){.number = GA_UNKNOWN, .promoted_bytes = GA_UNKNOWN},
                   .syntax = GA_SPOOL_SYNTAX_CLR,
                   .runtime = converter->memory->runtime->name,
                   .gc_mode = converter->collector.is_server ? "server" : "workstation",
                   .command = strcmp(core->command, "dotnet") == 0 && *program ? basename(program)
                                                                               : core->command,
                   .trigger_text = ga_text_string(&cause)});
    ga_text_free(&cause);
    write_deps(spool, program);
}

static bool list_process(struct converter *converter, struct ga_error *error) {
    const struct ga_dac *dac = &converter->dac;
    if (!ga_dac_list_threads(dac, &converter->threads) ||
        !ga_dac_list_modules(dac, &converter->modules))
        return ga_fail(error, "%s " GA_CORE_HAS_NO_HEAP, converter->memory->core->path);
    if (!ga_core_regions_read(dac, &converter->threads, &converter->state, &converter->collector,
                              error) ||
        !read_layouts(converter->memory, error))
        return false;
    const struct ga_dac_thread *threads = converter->threads.bytes;
    for (size_t i = 0; i < GA_PAGES_COUNT(&converter->threads, *threads); i++) {
        if (threads[i].os_id != 0)
            ga_clr_registry_add_thread(&converter->registry, threads[i].address);
    }
    ga_clr_loaded_classes_find(&converter->registry, converter->memory->runtime->major,
                               &converter->modules);
    return true;
}

static void tell_of_assemblies(struct converter *converter, struct ga_core_outcome *outcome) {
    const struct ga_core_assemblies *missing = &converter->reflector.missing;
    const struct ga_core_assemblies *unverified = &converter->reflector.unverified;
    if (missing->count > 0)
        ga_error_set(
            &outcome->loss,
            "assemblies that are neither in the core dump nor on this machine: %s, such as %s. "
            "Their types have no names, and what only their methods hold may show as garbage. "
            "Put the files where the process had them.",
            ga_units_count(missing->count).text,
            *missing->first ? missing->first : "one with no file");
    if (unverified->count > 0)
        ga_spool_add_warning(
            &converter->walk.spool,
            "Assemblies that are not in the core dump, and were read from this machine: %s, "
            "such as %s. Names are wrong if one has been replaced since.",
            ga_units_count(unverified->count).text, unverified->first);
}

bool ga_core_convert(const struct ga_core_memory *memory, int fd, uint64_t size_limit,
                     bool with_values, struct ga_core_outcome *outcome, struct ga_error *error) {
    static struct converter converter = {.registry.lock = PTHREAD_MUTEX_INITIALIZER};
    converter.memory = memory;
    converter.reflector.dac = &converter.dac;
    converter.registry.memory = &memory->interface;
    const char *path = memory->core->path;
    unsigned version = memory->runtime->major;
    struct ga_walk *walk = &converter.walk;
    if (!ga_dac_open(&converter.dac, memory, error) || !list_process(&converter, error))
        return false;
    ga_spool_open(&walk->spool, fd, size_limit);
    write_circumstances(&converter);
    if (!ga_core_roots_read(&converter.dac, &converter.threads, &converter.state, walk))
        return ga_fail(error, "%s " GA_CORE_HAS_NO_HEAP, path);
    /* No collection has come between before and after. */
    if (converter.state.incomplete ||
        !ga_pages_append(&converter.state.regions_before, converter.state.regions.bytes,
                         converter.state.regions.length))
        return ga_fail_memory(error);
    walk->seeks_waste = true;
    walk->value_limit = with_values ? GA_VALUE_LIMIT : 0;
    ga_clr_counted_learn_all(&converter.registry,
                             (struct ga_clr_metadata){.ask = &ga_core_reflection,
                                                      .info = &converter.reflector.interface});
    if (!ga_clr_walk(version, &converter.state, &converter.registry, walk, error))
        return ga_fail(error,
                       "%s cannot be read: %s; it is damaged, or was taken while the heap was "
                       "changing, so take another",
                       path, error->text);
    if (!ga_clr_name(&ga_core_reflection, &converter.reflector.interface, version,
                     &converter.registry, walk, &walk->spool, error))
        return false;
    tell_of_assemblies(&converter, outcome);
    ga_spool_add_end(&walk->spool, true);
    return ga_spool_flush(&walk->spool) ||
           ga_fail_errno(error, "cannot write the heap of %s to a temporary file in TMPDIR", path);
}
