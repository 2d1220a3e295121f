#include "input/core/installed.h"

#include "base/files.h"
#include "base/text.h"

#include <dirent.h>
#include <elfutils/libdwelf.h>
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

struct search {
    struct ga_core_runtime *runtime;
    char *found;
};

static bool join(char path[PATH_MAX], const char *folder, const char *name) {
    return snprintf(path, PATH_MAX, "%s/%s", folder, name) < PATH_MAX;
}

static bool take_if_same(const char *path, struct ga_core_runtime *runtime) {
    int fd = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    elf_version(EV_CURRENT);
    Elf *elf = fd >= 0 ? elf_begin(fd, ELF_C_READ_MMAP, NULL) : NULL;
    const void *id;
    bool matches = elf != NULL &&
                   dwelf_elf_gnu_build_id(elf, &id) == (ssize_t)runtime->build_id_size &&
                   memcmp(id, runtime->build_id, runtime->build_id_size) == 0;
    size_t length;
    const char *bytes = matches ? elf_rawfile(elf, &length) : NULL;
    matches = bytes != NULL && ga_core_runtime_read_version(runtime, bytes, length);
    elf_end(elf);
    ga_files_close(&fd);
    return matches;
}

static bool try_folder(const struct search *search, const char *folder) {
    char path[PATH_MAX];
    return join(path, folder, GA_CORE_RUNTIME_FILE) && take_if_same(path, search->runtime) &&
           join(path, folder, GA_CORE_DAC_FILE) && access(path, R_OK) == 0 &&
           realpath(folder, search->found) != NULL;
}

static bool try_installation(const struct search *search, const char *root) {
    char versions[PATH_MAX];
    char folder[PATH_MAX];
    DIR *list = join(versions, root, GA_CORE_FRAMEWORK_FOLDER) ? opendir(versions) : NULL;
    if (list == NULL)
        return false;
    bool found = false;
    for (const struct dirent *entry; !found && (entry = readdir(list)) != NULL;)
        found = entry->d_name[0] != '.' && join(folder, versions, entry->d_name) &&
                try_folder(search, folder);
    closedir(list);
    return found;
}

/* A relative folder could be the one that came with the core. */
static bool try_absolute(const struct search *search, const char *root) {
    return root != NULL && root[0] == '/' && try_installation(search, root);
}

static bool try_path(const struct search *search) {
    const char *rest = getenv("PATH");
    for (size_t length; rest != NULL && *rest != '\0'; rest += length + (rest[length] == ':')) {
        length = strcspn(rest, ":");
        char link[PATH_MAX];
        char host[PATH_MAX];
        snprintf(link, sizeof link, "%.*s/dotnet", (int)length, rest);
        if (rest[0] != '/' || realpath(link, host) == NULL)
            continue;
        *strrchr(host, '/') = '\0';
        if (try_absolute(search, host))
            return true;
    }
    return false;
}

static bool try_usual_places(const struct search *search) {
    char registered[PATH_MAX] = "";
    char home[PATH_MAX];
    ga_files_read_small("/etc/dotnet/install_location", registered, sizeof registered);
    registered[strcspn(registered, "\n")] = '\0';
    const char *roots[] = {getenv("DOTNET_ROOT"),
                           registered,
                           "/usr/share/dotnet",
                           "/usr/lib/dotnet",
                           "/usr/lib64/dotnet",
                           getenv("HOME") && join(home, getenv("HOME"), ".dotnet") ? home : NULL};
    for (size_t i = 0; i < GA_COUNT_OF(roots); i++) {
        if (try_absolute(search, roots[i]))
            return true;
    }
    return try_path(search);
}

bool ga_core_installed_find(const struct ga_core *core, struct ga_core_runtime *runtime,
                            const char *chosen, char folder[PATH_MAX], struct ga_error *error) {
    struct search search = {runtime, folder};
    folder[0] = '\0';
    if (chosen != NULL && access(chosen, X_OK) != 0)
        return ga_fail_errno(error, "--runtime: cannot open %s", chosen);
    if (chosen != NULL ? try_folder(&search, chosen) || try_installation(&search, chosen)
                       : try_usual_places(&search))
        return true;
    char id[2 * GA_CORE_BUILD_ID_MAX + 1] = "";
    for (size_t i = 0; i < runtime->build_id_size; i++)
        snprintf(id + 2 * i, 3, "%02x", runtime->build_id[i]);
    return ga_fail(
        error,
        "%s needs the very build of %s that it ran on (build id %s), which is not %s%s: "
        "install it, or copy " GA_CORE_RUNTIME_FILE " and " GA_CORE_DAC_FILE
        " from the machine or the image that it ran on, and name their folder with --runtime",
        core->path, runtime->name, id, chosen ? "in " : "installed", chosen ? chosen : "");
}
