#include "query/folder.h"

#include "base/text.h"

#include <dirent.h>
#include <fnmatch.h>
#include <sys/stat.h>

bool ga_folder_list(const char *path, const char *pattern, struct ga_folder *folder,
                    struct ga_error *error) {
    struct dirent **entries;
    int count = scandir(path, &entries, NULL, versionsort);
    if (count < 0)
        return ga_fail_errno(error, "cannot list %s", path);
    const char *separator = ga_ends_with(path, "/") ? "" : "/";
    bool ok = true;
    for (int i = 0; i < count; i++) {
        const char *name = entries[i]->d_name;
        if (ok && fnmatch(pattern, name, FNM_PERIOD) == 0) {
            const char *whole = ga_names_format(&folder->names, "%s%s%s", path, separator, name);
            ok = whole != NULL && ga_array_push(&folder->paths, whole);
        }
        free(entries[i]);
    }
    free(entries);
    return ok || ga_fail_memory(error);
}

void ga_folder_free(struct ga_folder *folder) {
    ga_array_free(&folder->paths);
    ga_names_free(&folder->names);
}

bool ga_folder_exists(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}
