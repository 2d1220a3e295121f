#include "clr/profiler/assemblies.h"

#include "base/text.h"
#include "clr/profiler/info.h"

#include <unistd.h>

/* Asking for a build costs memory, so these are left alone. */
static bool is_frameworks(const char *path) {
    return strstr(path, "/shared/Microsoft.") != NULL || ga_starts_with(basename(path), "System.");
}

static void write_assembly(struct ga_com *info, ga_clr_module module,
                           struct ga_spool_writer *names) {
    char path[GA_CLR_MODULE_PATH_SIZE];
    ga_clr_info_reflection.module_path(info, module, path);
    uint64_t build[2];
    /* One that was emitted has no ending. */
    if ((ga_ends_with(path, ".dll") || ga_ends_with(path, ".exe")) && !is_frameworks(path) &&
        ga_clr_info_module_build(info, module, build)) {
        GA_SPOOL_PUT_ALL(names, GA_SPOOL_LOADED_ASSEMBLY, build[0], build[1]);
        ga_spool_put_text(names, path);
    }
}

static void count_assembly(struct ga_com *info, ga_clr_module module,
                           struct ga_spool_writer *names) {
    char name[GA_CLR_MODULE_PATH_SIZE];
    uint32_t flags;
    if (!ga_clr_info_assembly(info, module, name, &flags))
        return;
    unsigned item = flags & GA_CLR_MODULE_IS_DYNAMIC ? GA_ASSEMBLY_GENERATED : GA_ASSEMBLY_LOADED;
    ga_spool_add_account(names, GA_ACCOUNT_ASSEMBLIES,
                         flags & GA_CLR_MODULE_IS_COLLECTIBLE ? GA_ASSEMBLY_COLLECTIBLE : item, 1,
                         0, name);
}

void ga_clr_assemblies_write(struct ga_com *info, const struct ga_walk *walk,
                             struct ga_spool_writer *names) {
    char executable[GA_SPOOL_TEXT_MAX] = "";
    if (readlink("/proc/self/exe", executable, sizeof executable - 1) > 0) {
        ga_spool_put(names, GA_SPOOL_EXECUTABLE);
        ga_spool_put_text(names, executable);
    }
    struct ga_pages list = {0};
    ga_clr_info_modules(info, &list);
    const ga_clr_module *modules = list.bytes;
    for (size_t i = 0; i < GA_PAGES_COUNT(&list, *modules) && !atomic_load(&walk->cancelled); i++) {
        count_assembly(info, modules[i], names);
        write_assembly(info, modules[i], names);
    }
    ga_pages_free(&list);
}
