#include "process/installation.h"

#include "base/array.h"
#include "base/files.h"
#include "capture/locate.h"
#include "process/platform.h"

#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define PROGRAM_MODE 0755
#define TEXT_MODE 0644

/* Too long for the kernel if its parts are, so that it is never cut short. */
struct path {
    char text[2 * PATH_MAX];
};

static struct path join(const char *folder, const char *name) {
    struct path path;
    snprintf(path.text, sizeof path.text, "%s/%s", folder, name);
    return path;
}

static bool copy_file(const char *from, const char *folder, const char *name, mode_t mode,
                      struct ga_error *error) {
    struct path to = join(folder, name);
    struct path partial = join(folder, ".genaware-XXXXXX");
    int source = open(from, O_RDONLY | O_CLOEXEC);
    int copy = source >= 0 && ga_files_make_folder(folder) ? mkostemp(partial.text, O_CLOEXEC) : -1;
    bool ok = (copy >= 0 && ga_files_copy(source, copy) && fchmod(copy, mode) == 0 &&
               rename(partial.text, to.text) == 0) ||
              ga_fail_errno(error, "cannot copy %s to %s", from, folder);
    if (!ok && copy >= 0)
        unlink(partial.text);
    ga_files_close(&source);
    ga_files_close(&copy);
    return ok;
}

static bool copy_named(const char *from, const char *to, const char *name, mode_t mode,
                       struct ga_error *error) {
    return copy_file(join(from, name).text, to, name, mode, error);
}

/* A user may have deleted the folders of platforms that are not needed. */
static bool copy_portable(const char *top, const char *folder, struct ga_error *error) {
    bool ok = copy_named(top, folder, "NOTICES", TEXT_MODE, error) &&
              copy_named(top, folder, "genaware", PROGRAM_MODE, error);
    for (size_t i = 0; ok && i < ga_platform_count; i++) {
        struct path from = join(top, ga_platforms[i].name);
        struct path to = join(folder, ga_platforms[i].name);
        ok = access(from.text, F_OK) != 0 ||
             (copy_named(from.text, to.text, "genaware", PROGRAM_MODE, error) &&
              copy_named(from.text, to.text, GA_HOOK_FILE, PROGRAM_MODE, error) &&
              copy_named(top, folder, ga_platforms[i].loader, PROGRAM_MODE, error));
    }
    return ok;
}

bool ga_installation_copy(const char *folder, struct ga_error *error) {
    char path[PATH_MAX];
    mode_t mask = umask(022);
    bool ok = ga_platform_locate_top(path)
                  ? copy_portable(path, folder, error)
                  : ga_locate_hook(path, error) &&
                        copy_file("/proc/self/exe", folder, "genaware", PROGRAM_MODE, error) &&
                        copy_file(path, folder, GA_HOOK_FILE, PROGRAM_MODE, error);
    umask(mask);
    return ok;
}

bool ga_installation_is_tool(const char *path) {
    return strstr(path, "/.store/genaware/") != NULL;
}
