/* What the variables of a portable installation name as the profiler. Only the process knows which
 * C library it has, so this passes the runtime on to the hook for that one. It is built for glibc,
 * and uses only what musl has under the same names, so that both load it. */
#include "arch/arch.h"
#include "capture/locate.h"
#include "dotnet/com.h"

#include <dlfcn.h>
#include <stdio.h>
#include <string.h>

typedef ga_hresult class_getter(const struct ga_guid *class_id, const struct ga_guid *id,
                                struct ga_com **result);

__attribute__((visibility("default"))) class_getter DllGetClassObject;

ga_hresult DllGetClassObject(const struct ga_guid *class_id, const struct ga_guid *id,
                             struct ga_com **result) {
    static const char inside_this_library = 0;
    Dl_info self = {.dli_fname = ""};
    dladdr(&inside_this_library, &self);
    const char *slash = strrchr(self.dli_fname, '/');
    bool is_glibc = confstr(_CS_GNU_LIBC_VERSION, NULL, 0) > 0;
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%.*slinux-%s" GA_ARCH_DOTNET_NAME "/" GA_HOOK_FILE,
             slash != NULL ? (int)(slash + 1 - self.dli_fname) : 0, self.dli_fname,
             is_glibc ? "" : "musl-");
    void *hook = dlopen(path, RTLD_NOW);
    class_getter *get_class = NULL;
    if (hook != NULL && (*(void **)&get_class = dlsym(hook, "DllGetClassObject")) != NULL)
        return get_class(class_id, id, result);
    dprintf(STDERR_FILENO, "genaware: cannot load the hook: %s; this process runs on unwatched\n",
            dlerror());
    return GA_E_FAIL;
}
