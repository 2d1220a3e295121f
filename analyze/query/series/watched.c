#include "query/series/watched.h"

#include "base/numbers.h"
#include "query/folder.h"
#include "spool/facts.h"

#include <string.h>
#include <sys/stat.h>

#define PREFIX "genaware."

/* In a sorted folder, a process's history comes next after its censuses. */
static bool add_file(struct ga_watched_list *list, const char *path) {
    const char *name = basename(path) + strlen(PREFIX);
    size_t length = strspn(name, "0123456789-");
    bool is_census = strcmp(name + length, ".census") == 0;
    struct stat status;
    if ((!is_census && strcmp(name + length, ".history") != 0) || stat(path, &status) != 0)
        return true;
    uint64_t time_us = status.st_mtime < 0 ? 0
                                           : (uint64_t)status.st_mtime * 1000000 +
                                                 (uint64_t)status.st_mtim.tv_nsec / 1000;
    struct ga_watched watched = {ga_names_add_bytes(&list->names, name, length),
                                 ga_names_add(&list->names, path), time_us,
                                 is_census ? time_us : GA_UNKNOWN};
    struct ga_watched *last = list->all.count > 0 ? &list->all.items[list->all.count - 1] : NULL;
    if (last == NULL || last->name != watched.name)
        return watched.name != NULL && watched.path != NULL && ga_array_push(&list->all, watched);
    last->seen_us += ga_excess(time_us, last->seen_us);
    return true;
}

bool ga_watched_list_read(const char *folder, struct ga_watched_list *list,
                          struct ga_error *error) {
    struct ga_folder files = {0};
    bool ok = ga_folder_list(folder, PREFIX "[0-9]*", &files, error);
    for (size_t i = 0; ok && i < files.paths.count; i++)
        ok = add_file(list, files.paths.items[i]) || ga_fail_memory(error);
    ga_folder_free(&files);
    return ok;
}

void ga_watched_list_free(struct ga_watched_list *list) {
    ga_array_free(&list->all);
    ga_names_free(&list->names);
}
