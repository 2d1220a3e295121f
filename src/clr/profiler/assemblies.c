#include "clr/profiler/assemblies.h"

#include "base/text.h"
#include "clr/profiler/info.h"

#include <unistd.h>

#define GET_SCOPE_PROPS 10

/* The runtime copies a module's tables when it is first asked for them, so these are left alone. */
static bool is_frameworks(const char *path) {
    return strstr(path, "/shared/Microsoft.") != NULL || ga_starts_with(basename(path), "System.");
}

static void write_assembly(struct ga_com *info, ga_clr_module module,
                           struct ga_spool_writer *names) {
    char path[GA_CLR_MODULE_PATH_SIZE];
    ga_clr_info_reflection.module_path(info, module, path);
    /* One that was emitted has no ending. */
    if (!(ga_ends_with(path, ".dll") || ga_ends_with(path, ".exe")) || is_frameworks(path))
        return;
    struct ga_com *import = ga_clr_info_reflection.import(info, module);
    if (import == NULL)
        return;
    uint64_t build[2];
    if (GA_COM_METHOD(import, GET_SCOPE_PROPS, char16_t *, uint32_t, uint32_t *,
                      void *)(import, NULL, 0, NULL, build) >= 0) {
        GA_SPOOL_PUT_ALL(names, GA_SPOOL_LOADED_ASSEMBLY, build[0], build[1]);
        ga_spool_put_text(names, path);
    }
    ga_com_release(import);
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
    for (size_t i = 0; i < GA_PAGES_COUNT(&list, *modules) && !atomic_load(&walk->cancelled); i++)
        write_assembly(info, modules[i], names);
    ga_pages_free(&list);
}
