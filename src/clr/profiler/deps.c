#include "clr/profiler/deps.h"

#include "base/files.h"
#include "base/text.h"
#include "clr/profiler/program.h"

#include <fcntl.h>
#include <pthread.h>
#include <sys/stat.h>

#define MOST_BYTES ((off_t)8 * 1024 * 1024)
#define ENDING ".deps.json"

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static bool has_searched;
static struct ga_pages contents;

static bool read_file(const char *path) {
    int fd = open(path, O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
    struct stat status;
    bool ok = fd >= 0 && fstat(fd, &status) == 0 && S_ISREG(status.st_mode) && status.st_size > 0 &&
              status.st_size <= MOST_BYTES && ga_pages_extend(&contents, status.st_size) != NULL &&
              ga_files_read(fd, contents.bytes, contents.length);
    if (!ok)
        ga_pages_free(&contents);
    ga_files_close(&fd);
    return ok;
}

static bool read_from_command_line(void) {
    struct ga_command_line line = {0};
    ga_command_line_read(&line);
    const char *path = ga_clr_program_deps_file(&line);
    bool found = path != NULL && read_file(path);
    ga_command_line_free(&line);
    return found;
}

/* The entry assembly is the first to be loaded that has such a file. The command line would name
 * it too, but relative to a folder that the process may have left. */
static bool read_beside_modules(struct ga_com *info, const struct ga_walk *walk) {
    struct ga_pages list = {0};
    ga_clr_info_modules(info, &list);
    const ga_clr_module *modules = list.bytes;
    bool found = false;
    for (size_t i = 0;
         !found && i < GA_PAGES_COUNT(&list, *modules) && !atomic_load(&walk->cancelled); i++) {
        char path[GA_CLR_MODULE_PATH_SIZE + sizeof ENDING];
        ga_clr_info_reflection.module_path(info, modules[i], path);
        if (path[0] == '/' && ga_ends_with(path, ".dll")) {
            memcpy(strrchr(path, '.'), ENDING, sizeof ENDING);
            found = read_file(path);
        }
    }
    ga_pages_free(&list);
    return found;
}

void ga_clr_deps_write(struct ga_com *info, const struct ga_walk *walk,
                       struct ga_spool_writer *names) {
    pthread_mutex_lock(&lock);
    if (!has_searched)
        has_searched = read_from_command_line() || read_beside_modules(info, walk) ||
                       !atomic_load(&walk->cancelled);
    if (contents.length > 0) {
        GA_SPOOL_PUT_ALL(names, GA_SPOOL_DEPS, contents.length);
        ga_spool_add_bytes(names, contents.bytes, contents.length);
    }
    pthread_mutex_unlock(&lock);
}
