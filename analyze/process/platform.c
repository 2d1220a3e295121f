#include "process/platform.h"

#include "arch/arch.h"
#include "arch/libc.h"
#include "base/array.h"
#include "capture/locate.h"

#include <stdio.h>

const struct ga_platform ga_platforms[] = {
    {"linux-x64", "loader-x64.so", EM_X86_64, false},
    {"linux-musl-x64", "loader-x64.so", EM_X86_64, true},
    {"linux-arm64", "loader-arm64.so", EM_AARCH64, false},
    {"linux-musl-arm64", "loader-arm64.so", EM_AARCH64, true},
};
const size_t ga_platform_count = GA_COUNT_OF(ga_platforms);

const struct ga_platform *ga_platform_find(unsigned elf_machine, bool is_musl) {
    for (size_t i = 0; i < ga_platform_count; i++) {
        if (ga_platforms[i].elf_machine == elf_machine && ga_platforms[i].is_musl == is_musl)
            return &ga_platforms[i];
    }
    return NULL;
}

static const struct ga_platform *own_platform(void) {
    return ga_platform_find(GA_ARCH_ELF_MACHINE, GA_LIBC_IS_MUSL);
}

static bool join(char path[PATH_MAX], const char *folder, const char *name) {
    return snprintf(path, PATH_MAX, "%s/%s", folder, name) < PATH_MAX;
}

bool ga_platform_locate_top(char top[PATH_MAX]) {
    char loader[PATH_MAX];
    if (realpath("/proc/self/exe", top) == NULL)
        return false;
    *strrchr(top, '/') = '\0';
    if (strcmp(basename(top), own_platform()->name) != 0)
        return false;
    *strrchr(top, '/') = '\0';
    return join(loader, top, own_platform()->loader) && access(loader, F_OK) == 0;
}

bool ga_platform_locate_hook(const struct ga_platform *platform, char path[PATH_MAX],
                             struct ga_error *error) {
    char top[PATH_MAX];
    if (platform == own_platform())
        return ga_locate_hook(path, error);
    return (ga_platform_locate_top(top) &&
            snprintf(path, PATH_MAX, "%s/%s/" GA_HOOK_FILE, top, platform->name) < PATH_MAX &&
            access(path, F_OK) == 0) ||
           ga_fail(error,
                   "this genaware for %s has no hook for %s; the .NET tool and the tarball of "
                   "`make packages` have one",
                   own_platform()->name, platform->name);
}

bool ga_platform_locate_profilers(const char *copy, struct ga_profiler_paths *paths,
                                  struct ga_error *error) {
    char top[PATH_MAX];
    bool fits = true;
    if (ga_platform_locate_top(top)) {
        const char *folder = copy != NULL ? copy : top;
        fits = join(paths->usual, folder, ga_platform_find(EM_X86_64, false)->loader) &&
               join(paths->arm64, folder, ga_platform_find(EM_AARCH64, false)->loader);
    } else {
        if (copy != NULL)
            fits = join(paths->usual, copy, GA_HOOK_FILE);
        else if (!ga_locate_hook(paths->usual, error))
            return false;
        memcpy(paths->arm64, paths->usual, PATH_MAX);
    }
    return fits || ga_fail(error, "the path of the hook is too long");
}
