#include "query/reports/report_set.h"

#include "analysis/chains/fold.h"
#include "base/text.h"
#include "query/folder.h"
#include "query/open.h"

#include <limits.h>
#include <stdio.h>
#include <unistd.h>

bool ga_report_set_add_unreadable(struct ga_report_set *set, const char *path,
                                  const char *message) {
    struct ga_unreadable unreadable = {ga_names_add(&set->names, path),
                                       ga_names_add(&set->names, message)};
    return unreadable.path != NULL && unreadable.message != NULL &&
           ga_array_push(&set->unreadable, unreadable);
}

bool ga_report_set_add_dump(struct ga_report_set *set, struct ga_source source) {
    struct ga_report report = {0};
    struct ga_error error;
    bool readable = ga_report_read(source, &report, &error);
    if (readable && ga_array_push(&set->reports, report))
        return true;
    ga_report_free(&report);
    return !readable && ga_report_set_add_unreadable(set, source.path, error.text);
}

static bool has_become_dump(const char *spool) {
    char dump[PATH_MAX];
    snprintf(dump, sizeof dump, "%.*s.db", (int)(strlen(spool) - strlen(".spool")), spool);
    return access(dump, F_OK) == 0;
}

static bool is_capture(const char *path) {
    bool named_so = ga_starts_with(strrchr(path, '/'), "/genaware.");
    if (ga_ends_with(path, ".db"))
        return named_so || ga_dump_is_dump(path);
    return named_so && ga_ends_with(path, ".spool") && !has_become_dump(path);
}

bool ga_report_set_add_folder(struct ga_report_set *set, const char *folder) {
    struct ga_folder files = {0};
    struct ga_error error;
    bool ok = ga_folder_list(folder, "*", &files, &error) ||
              ga_report_set_add_unreadable(set, folder, error.text);
    for (size_t i = 0; ok && i < files.paths.count; i++) {
        if (is_capture(files.paths.items[i]))
            ok = ga_report_set_add_dump(set, GA_SOURCE_AT(files.paths.items[i]));
    }
    ga_folder_free(&files);
    return ok;
}

void ga_report_set_fold(struct ga_report_set *set) {
    for (size_t i = 0; i < set->reports.count; i++)
        ga_fold_conclusions(&set->reports.items[i].conclusions);
}

void ga_report_set_free(struct ga_report_set *set) {
    for (size_t i = 0; i < set->reports.count; i++)
        ga_report_free(&set->reports.items[i]);
    ga_array_free(&set->reports);
    ga_array_free(&set->unreadable);
    ga_array_free(&set->findings);
    ga_array_free(&set->retainers);
    ga_names_free(&set->names);
}
