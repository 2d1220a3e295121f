#include "capture/locate.h"

#include "capture/install_paths.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static bool find_in(const char *folder, const char *relative, const char *name, char *path) {
    char candidate[2 * PATH_MAX];
    struct stat status;
    snprintf(candidate, sizeof candidate, "%s/%s/%s", folder, relative, name);
    return realpath(candidate, path) != NULL && stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

static bool find_near(const char *self, const char *relative, const char *name, char *path,
                      struct ga_error *error) {
    char folder[PATH_MAX];
    if (realpath(self, folder) == NULL)
        return ga_fail_errno(error, "cannot resolve %s", self);
    *strrchr(folder, '/') = '\0';
    return find_in(folder, ".", name, path) || find_in(folder, relative, name, path) ||
           ga_fail(error, "%s is neither in %s nor in %s/%s", name, folder, folder, relative);
}

bool ga_locate_hook(char path[PATH_MAX], struct ga_error *error) {
    return find_near("/proc/self/exe", GA_PROGRAM_TO_HOOK, GA_HOOK_FILE, path, error);
}

bool ga_locate_program(char path[PATH_MAX], struct ga_error *error) {
    static const char inside_this_library = 0;
    Dl_info library;
    if (dladdr(&inside_this_library, &library) == 0)
        return ga_fail(error, "cannot tell where the hook was loaded from");
    /* libgenaware.so is installed one folder above the hook. */
    bool is_hook = strstr(basename(library.dli_fname), "libgenaware.so") == NULL;
    return find_near(library.dli_fname, is_hook ? GA_HOOK_TO_PROGRAM : GA_LIBRARY_TO_PROGRAM,
                     "genaware", path, error);
}
