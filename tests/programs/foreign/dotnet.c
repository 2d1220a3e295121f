/* The `dotnet` executable, which NuGet's runtime packs lack. It runs programs, and has no SDK. */
#include <dlfcn.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main(int count, const char **words) {
    char self[PATH_MAX];
    char root[PATH_MAX];
    char path[2 * PATH_MAX];
    if (realpath("/proc/self/exe", self) == NULL)
        return 1;
    snprintf(root, sizeof root, "%.*s", (int)(strrchr(self, '/') - self), self);
    snprintf(path, sizeof path, "%s/host/fxr/libhostfxr.so", root);
    void *resolver = dlopen(path, RTLD_NOW);
    int (*start)(int, const char **, const char *host, const char *root, const char *app) = NULL;
    if (resolver == NULL ||
        (*(void **)&start = dlsym(resolver, "hostfxr_main_startupinfo")) == NULL) {
        fprintf(stderr, "%s\n", dlerror());
        return 1;
    }
    snprintf(path, sizeof path, "%s.dll", self);
    return start(count, words, self, root, path);
}
