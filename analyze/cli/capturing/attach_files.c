/* Brings what the hook leaves in a visit's staging folder to the output folder. */
#include "cli/capturing/attach_client.h"

#include "base/files.h"
#include "capture/journal.h"
#include "cli/capturing/census.h"
#include "cli/commands/import.h"
#include "cli/output.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

struct own_path {
    char text[PATH_MAX];
};

static bool exists(const char *stem, const char *ending) {
    char path[PATH_MAX + 16];
    struct stat status;
    snprintf(path, sizeof path, "%s%s", stem, ending);
    return lstat(path, &status) == 0;
}

/* A process's censuses, its history and the dump of its leak are matched by their names, so the
 * number after the pid is one that no earlier visit has. */
static const char *stem_of(struct ga_visit *visit) {
    for (unsigned number = 0; visit->stem[0] == '\0'; number++) {
        char suffix[16] = "";
        if (number > 0)
            snprintf(suffix, sizeof suffix, "-%u", number);
        snprintf(visit->stem, sizeof visit->stem, "%s%sgenaware.%d%s", visit->out ? visit->out : "",
                 visit->out ? "/" : "", (int)visit->target.pid, suffix);
        if (exists(visit->stem, ".history") || exists(visit->stem, ".census"))
            visit->stem[0] = '\0';
    }
    return visit->stem;
}

/* The staged "genaware.<its pid>.<rest>" becomes "<stem>.<rest>", with `ending` in place of the
 * last part, and a number after the stem if that file exists. */
static struct own_path free_path(struct ga_visit *visit, const char *staged, const char *ending) {
    const char *rest = strchr(basename(staged), '.');
    rest = rest ? strchr(rest + 1, '.') : NULL;
    int middle = rest ? (int)(strrchr(rest, '.') - rest) : 0;
    struct own_path path;
    unsigned number = 0;
    do {
        char suffix[16] = "";
        if (number > 0)
            snprintf(suffix, sizeof suffix, "-%u", number);
        snprintf(path.text, sizeof path.text, "%.4000s%s%.*s.%s", stem_of(visit), suffix, middle,
                 rest ? rest : "", ending);
        number++;
    } while (exists(path.text, ""));
    return path;
}

static void add_outcome(struct ga_visit *visit, enum ga_journal_event event, const char *text) {
    ga_text_format(&visit->outcome, "%c%d %s", event, (int)visit->target.pid, text);
    ga_text_add_bytes(&visit->outcome, "", 1);
}

static void tell_problem(struct ga_visit *visit, const char *text) {
    ga_output_message("%s", text);
    add_outcome(visit, GA_JOURNAL_PROBLEM, text);
}

static bool copy_out(struct ga_visit *visit, const char *staged, const char *ending,
                     struct own_path *path) {
    *path = free_path(visit, staged, ending);
    int source = ga_staging_open(&visit->staging, staged);
    if (source < 0)
        return false;
    /* Under a hidden name until it is whole. */
    char draft[PATH_MAX];
    snprintf(draft, sizeof draft, "%s/.genaware.XXXXXX", visit->out ? visit->out : ".");
    int copy = mkostemp(draft, O_CLOEXEC);
    bool ok = copy >= 0 && ga_files_copy(source, copy) &&
              (renameat2(AT_FDCWD, draft, AT_FDCWD, path->text, RENAME_NOREPLACE) == 0 ||
               link(draft, path->text) == 0);
    if (!ok)
        ga_output_message("cannot write %s: %s", path->text, strerror(errno));
    if (copy >= 0)
        unlink(draft);
    ga_files_close(&source);
    ga_files_close(&copy);
    return ok;
}

void ga_visit_keep_history(struct ga_visit *visit) {
    struct own_path path;
    if (visit->profile_name != NULL && copy_out(visit, visit->profile_name, "profile", &path))
        add_outcome(visit, GA_JOURNAL_PROFILE, path.text);
    if (visit->history_name != NULL)
        add_outcome(visit, GA_JOURNAL_WATCHING,
                    copy_out(visit, visit->history_name, "history", &path) ? path.text : "");
}

static bool make_dump(struct ga_visit *visit, const char *staged, struct ga_error *error) {
    struct own_path dump = free_path(visit, staged, "db");
    int spool = ga_staging_open(&visit->staging, staged);
    if (spool < 0)
        return ga_fail_errno(error, "cannot open %s in process %d", staged, (int)visit->target.pid);
    bool ok = ga_import_file(ga_files_path_of(spool).text, dump.text, error);
    ga_files_close(&spool);
    if (!ok)
        return false;
    const char *kept = ga_names_add(&visit->setup.names, dump.text);
    if (kept == NULL || !ga_array_push(&visit->dumps, kept))
        return ga_fail_memory(error);
    add_outcome(visit, GA_JOURNAL_DUMP, kept);
    ga_import_mark_completed(kept);
    return true;
}

static void take_spool(struct ga_visit *visit, const char *staged) {
    struct ga_error error;
    struct own_path copy;
    bool converted = make_dump(visit, staged, &error);
    if (!converted)
        tell_problem(visit, error.text);
    visit->failed |= !converted;
    if ((!converted || visit->setup.settings.keep_spool) &&
        copy_out(visit, staged, "spool", &copy) && !converted)
        add_outcome(visit, GA_JOURNAL_SPOOL, copy.text);
    unlinkat(visit->staging.folder_fd, basename(staged), 0);
}

static void take_census(struct ga_visit *visit, const char *staged) {
    const struct ga_settings *settings = &visit->setup.settings;
    char path[PATH_MAX + 16];
    snprintf(path, sizeof path, "%s.census", stem_of(visit));
    struct ga_census_outcome outcome = {0};
    struct ga_error error;
    int spool = ga_staging_open(&visit->staging, staged);
    bool ok =
        spool >= 0
            ? ga_census_import(ga_files_path_of(spool).text, path, true, &outcome, &error)
            : ga_fail_errno(&error, "cannot open %s in process %d", staged, (int)visit->target.pid);
    ga_files_close(&spool);
    if (!ok && !visit->told_of_failed_census)
        tell_problem(visit, error.text);
    visit->told_of_failed_census |= !ok;
    if (ok && outcome.alarm.bytes.count > 0)
        fprintf(stderr, "genaware: %s", ga_text_string(&outcome.alarm));
    ga_text_free(&outcome.alarm);
    /* The spool of a capture has an entry of its own, which follows. */
    if (outcome.is_only_census && outcome.wants_dump && ga_settings_dump_leaks(settings))
        take_spool(visit, staged);
    else if (outcome.is_only_census)
        unlinkat(visit->staging.folder_fd, basename(staged), 0);
}

static void take_core(struct ga_visit *visit, const char *staged) {
    struct own_path copy;
    if (copy_out(visit, staged, "core", &copy)) {
        add_outcome(visit, GA_JOURNAL_CORE, copy.text);
        visit->core = ga_names_add(&visit->setup.names, copy.text);
    } else {
        visit->failed = true;
    }
    unlinkat(visit->staging.folder_fd, basename(staged), 0);
}

/* A numbered profile is final, and the other kind is rewritten until the visit ends. */
static void take_profile(struct ga_visit *visit, const char *staged) {
    struct own_path copy;
    if (ga_setting_or(visit->setup.settings.profile_keep, 0) == 0)
        visit->profile_name = ga_names_add(&visit->setup.names, staged);
    else if (copy_out(visit, staged, "profile", &copy))
        add_outcome(visit, GA_JOURNAL_PROFILE, copy.text);
}

void ga_visit_take_entries(struct ga_visit *visit, struct ga_text *journal, size_t *position) {
    struct ga_journal_entry entry;
    ga_staging_read_journal(&visit->staging, journal);
    while (ga_journal_next(ga_text_string(journal), journal->bytes.count, position, &entry)) {
        if (entry.event == GA_JOURNAL_WATCHING)
            visit->history_name = ga_names_add(&visit->setup.names, entry.text);
        else if (entry.event == GA_JOURNAL_SPOOL)
            take_spool(visit, entry.text);
        else if (entry.event == GA_JOURNAL_CENSUS)
            take_census(visit, entry.text);
        else if (entry.event == GA_JOURNAL_CORE)
            take_core(visit, entry.text);
        else if (entry.event == GA_JOURNAL_PROFILE)
            take_profile(visit, entry.text);
        else if (entry.event == GA_JOURNAL_PROBLEM)
            tell_problem(visit, entry.text);
    }
}
