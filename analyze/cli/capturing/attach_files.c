/* Brings what the hook leaves in a client's staging folder to the output folder. */
#include "cli/capturing/attach_client.h"

#include "base/files.h"
#include "capture/journal.h"
#include "cli/capturing/census.h"
#include "cli/commands/import.h"
#include "cli/output.h"
#include "store/atomic_file.h"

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
 * number after the pid is one that no earlier attach has. */
static const char *stem_of(struct ga_attach_client *client) {
    for (unsigned number = 0; client->stem[0] == '\0'; number++) {
        char suffix[16] = "";
        if (number > 0)
            snprintf(suffix, sizeof suffix, "-%u", number);
        snprintf(client->stem, sizeof client->stem, "%s%sgenaware.%d%s",
                 client->out ? client->out : "", client->out ? "/" : "", (int)client->target.pid,
                 suffix);
        if (exists(client->stem, ".history") || exists(client->stem, ".census"))
            client->stem[0] = '\0';
    }
    return client->stem;
}

/* The staged "genaware.<its pid>.<rest>" becomes "<stem>.<rest>", with `ending` in place of the
 * last part, and a number after the stem if that file exists. */
static struct own_path free_path(struct ga_attach_client *client, const char *staged,
                                 const char *ending) {
    const char *rest = strchr(basename(staged), '.');
    rest = rest ? strchr(rest + 1, '.') : NULL;
    int middle = rest ? (int)(strrchr(rest, '.') - rest) : 0;
    struct own_path path;
    unsigned number = 0;
    do {
        char suffix[16] = "";
        if (number > 0)
            snprintf(suffix, sizeof suffix, "-%u", number);
        snprintf(path.text, sizeof path.text, "%.4000s%s%.*s.%s", stem_of(client), suffix, middle,
                 rest ? rest : "", ending);
        number++;
    } while (exists(path.text, ""));
    return path;
}

static void add_outcome(struct ga_attach_client *client, enum ga_journal_event event,
                        const char *text) {
    ga_text_format(&client->outcome, "%c%d %s", event, (int)client->target.pid, text);
    ga_text_add_bytes(&client->outcome, "", 1);
}

static void tell_problem(struct ga_attach_client *client, const char *text) {
    ga_output_message("%s", text);
    add_outcome(client, GA_JOURNAL_PROBLEM, text);
}

static bool copy_out(struct ga_attach_client *client, const char *staged, const char *ending,
                     struct own_path *path) {
    *path = free_path(client, staged, ending);
    int source = ga_staging_open(&client->staging, staged);
    if (source < 0)
        return false;
    struct ga_atomic_file copy;
    struct ga_error error;
    bool is_open = ga_atomic_file_open(&copy, path->text, &error);
    bool ok =
        is_open &&
        (ga_files_copy(source, copy.fd) || ga_fail_errno(&error, "cannot write %s", path->text)) &&
        ga_atomic_file_publish(&copy, &error);
    if (!ok)
        ga_output_message("%s", error.text);
    if (is_open)
        ga_atomic_file_close(&copy);
    ga_files_close(&source);
    return ok;
}

void ga_attach_client_keep_history(struct ga_attach_client *client) {
    struct own_path path;
    if (client->profile_name != NULL && copy_out(client, client->profile_name, "profile", &path))
        add_outcome(client, GA_JOURNAL_PROFILE, path.text);
    if (client->history_name != NULL)
        add_outcome(client, GA_JOURNAL_WATCHING,
                    copy_out(client, client->history_name, "history", &path) ? path.text : "");
}

static bool make_dump(struct ga_attach_client *client, const char *staged, struct ga_error *error) {
    struct own_path dump = free_path(client, staged, "db");
    int spool = ga_staging_open(&client->staging, staged);
    if (spool < 0)
        return ga_fail_errno(error, "cannot open %s in process %d", staged,
                             (int)client->target.pid);
    struct ga_conversion conversion = {.summary = client->setup.settings.summary,
                                       .jobs = client->setup.settings.jobs,
                                       .beside_application = true,
                                       .shows_report = client->shows_report};
    bool ok = ga_import_file(ga_files_path_of(spool).text, dump.text, conversion, error);
    ga_files_close(&spool);
    if (!ok)
        return false;
    const char *kept = ga_names_add(&client->setup.names, dump.text);
    if (kept == NULL || !ga_array_push(&client->dumps, kept))
        return ga_fail_memory(error);
    add_outcome(client, GA_JOURNAL_DUMP, kept);
    ga_import_mark_completed(kept);
    return true;
}

static void take_spool(struct ga_attach_client *client, const char *staged) {
    struct ga_error error;
    struct own_path copy;
    bool converted = make_dump(client, staged, &error);
    if (!converted)
        tell_problem(client, error.text);
    client->failed |= !converted;
    if ((!converted || client->setup.settings.keep_spool) &&
        copy_out(client, staged, "spool", &copy) && !converted)
        add_outcome(client, GA_JOURNAL_SPOOL, copy.text);
    unlinkat(client->staging.folder_fd, basename(staged), 0);
}

static void take_census(struct ga_attach_client *client, const char *staged) {
    const struct ga_settings *settings = &client->setup.settings;
    char path[PATH_MAX + 16];
    snprintf(path, sizeof path, "%s.census", stem_of(client));
    struct ga_census_outcome outcome = {0};
    struct ga_error error;
    int spool = ga_staging_open(&client->staging, staged);
    bool ok = spool >= 0 ? ga_census_import(ga_files_path_of(spool).text, path, NULL, true,
                                            &outcome, &error)
                         : ga_fail_errno(&error, "cannot open %s in process %d", staged,
                                         (int)client->target.pid);
    ga_files_close(&spool);
    if (!ok && !client->told_of_failed_census)
        tell_problem(client, error.text);
    client->told_of_failed_census |= !ok;
    if (ok && outcome.alarm.bytes.count > 0)
        fprintf(stderr, "genaware: %s", ga_text_string(&outcome.alarm));
    ga_text_free(&outcome.alarm);
    /* The spool of a capture has an entry of its own, which follows. */
    if (outcome.is_only_census && outcome.wants_dump && ga_settings_dump_leaks(settings))
        take_spool(client, staged);
    else if (outcome.is_only_census)
        unlinkat(client->staging.folder_fd, basename(staged), 0);
}

static void take_core(struct ga_attach_client *client, const char *staged) {
    struct own_path copy;
    if (copy_out(client, staged, "core", &copy)) {
        add_outcome(client, GA_JOURNAL_CORE, copy.text);
        client->core = ga_names_add(&client->setup.names, copy.text);
    } else {
        client->failed = true;
    }
    unlinkat(client->staging.folder_fd, basename(staged), 0);
}

/* A numbered profile is final, and the other kind is rewritten until the attach ends. */
static void take_profile(struct ga_attach_client *client, const char *staged) {
    struct own_path copy;
    if (ga_setting_or(client->setup.settings.profile_keep, 0) == 0)
        client->profile_name = ga_names_add(&client->setup.names, staged);
    else if (copy_out(client, staged, "profile", &copy))
        add_outcome(client, GA_JOURNAL_PROFILE, copy.text);
}

void ga_attach_client_take_entries(struct ga_attach_client *client, struct ga_text *journal,
                                   size_t *position) {
    struct ga_journal_entry entry;
    ga_staging_read_journal(&client->staging, journal);
    while (ga_journal_next(ga_text_string(journal), journal->bytes.count, position, &entry)) {
        if (entry.event == GA_JOURNAL_WATCHING)
            client->history_name = ga_names_add(&client->setup.names, entry.text);
        else if (entry.event == GA_JOURNAL_SPOOL)
            take_spool(client, entry.text);
        else if (entry.event == GA_JOURNAL_CENSUS)
            take_census(client, entry.text);
        else if (entry.event == GA_JOURNAL_CORE)
            take_core(client, entry.text);
        else if (entry.event == GA_JOURNAL_PROFILE)
            take_profile(client, entry.text);
        else if (entry.event == GA_JOURNAL_PROBLEM)
            tell_problem(client, entry.text);
    }
}
