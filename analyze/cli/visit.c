#include "cli/visit.h"

#include "base/files.h"
#include "base/units.h"
#include "capture/journal.h"
#include "capture/locate.h"
#include "cli/import.h"
#include "cli/output.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <sys/file.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

#define POLL_MS 100

struct own_path {
    char text[PATH_MAX];
};

static struct own_path path_of_descriptor(int fd) {
    struct own_path path;
    snprintf(path.text, sizeof path.text, "/proc/self/fd/%d", fd);
    return path;
}

/* The staged "genaware.<its pid>.<rest>" becomes "<out>/genaware.<our pid for it>.<rest>", with
 * `ending` in place of the last part, and a number after the pid if that file exists. */
static struct own_path free_path(const struct ga_visit *visit, const char *staged,
                                 const char *ending) {
    const char *rest = strchr(basename(staged), '.');
    rest = rest ? strchr(rest + 1, '.') : NULL;
    int middle = rest ? (int)(strrchr(rest, '.') - rest) : 0;
    struct own_path path;
    struct stat status;
    unsigned number = 0;
    do {
        char suffix[16] = "";
        if (number > 0)
            snprintf(suffix, sizeof suffix, "-%u", number);
        snprintf(path.text, sizeof path.text, "%s%sgenaware.%d%s%.*s.%s",
                 visit->out ? visit->out : "", visit->out ? "/" : "", (int)visit->target.pid,
                 suffix, middle, rest ? rest : "", ending);
        number++;
    } while (lstat(path.text, &status) == 0);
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
    bool ok = ga_import_file(path_of_descriptor(spool).text, dump.text, error);
    ga_files_close(&spool);
    if (!ok)
        return false;
    const char *kept = ga_names_add(&visit->setup.names, dump.text);
    const char *marker = ga_names_format(&visit->setup.names, "%s.completed", dump.text);
    if (kept == NULL || marker == NULL || !ga_array_push(&visit->dumps, kept))
        return ga_fail_memory(error);
    add_outcome(visit, GA_JOURNAL_DUMP, kept);
    int fd = ga_files_create(marker);
    if (fd < 0)
        ga_output_message("cannot create %s: %s", marker, strerror(errno));
    ga_files_close(&fd);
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

static void take_entries(struct ga_visit *visit, struct ga_text *journal, size_t *position) {
    struct ga_journal_entry entry;
    ga_staging_read_journal(&visit->staging, journal);
    while (ga_journal_next(ga_text_string(journal), journal->bytes.count, position, &entry)) {
        if (entry.event == GA_JOURNAL_WATCHING)
            visit->history_name = ga_names_add(&visit->setup.names, entry.text);
        else if (entry.event == GA_JOURNAL_SPOOL)
            take_spool(visit, entry.text);
        else if (entry.event == GA_JOURNAL_CORE)
            take_core(visit, entry.text);
        else if (entry.event == GA_JOURNAL_PROFILE)
            take_profile(visit, entry.text);
        else if (entry.event == GA_JOURNAL_PROBLEM)
            tell_problem(visit, entry.text);
    }
}

/* A history that is being written may be unreadable for a moment. */
static void show_history(struct ga_visit *visit, const struct ga_visit_plan *plan) {
    int fd = plan->follow && visit->history_name
                 ? ga_staging_open(&visit->staging, visit->history_name)
                 : -1;
    struct ga_history history = {0};
    struct ga_error ignored;
    if (fd >= 0 && ga_history_read(path_of_descriptor(fd).text, &history, &ignored))
        plan->follow(visit, &history, plan->context);
    ga_history_free(&history);
    ga_files_close(&fd);
}

/* The first signal calls the hook off, and a capture under way still ends as a dump. The second
 * does not wait for that. */
static void follow(struct ga_visit *visit, const struct ga_visit_plan *plan, int signals) {
    struct ga_text journal = {0};
    size_t position = 0;
    struct pollfd waits[] = {{.fd = signals, .events = POLLIN},
                             {.fd = visit->staging.leash_fd, .events = POLLIN}};
    for (bool over = false; !over;) {
        poll(waits, GA_COUNT_OF(waits), POLL_MS);
        if (waits[1].revents != 0)
            waits[1].fd = -1;
        /* If the process has ended, its clone may still be writing. */
        over = waits[1].fd < 0 && flock(visit->staging.journal_fd, LOCK_EX | LOCK_NB) == 0;
        struct signalfd_siginfo received;
        if (read(signals, &received, sizeof received) > 0) {
            over |= visit->interrupted;
            visit->interrupted = true;
            shutdown(visit->staging.leash_fd, SHUT_WR);
        }
        show_history(visit, plan);
        take_entries(visit, &journal, &position);
        if (over)
            show_history(visit, plan);
    }
    ga_text_free(&journal);
}

static int catch_signals(void) {
    sigset_t stopping;
    sigemptyset(&stopping);
    sigaddset(&stopping, SIGINT);
    sigaddset(&stopping, SIGTERM);
    sigaddset(&stopping, SIGHUP);
    sigprocmask(SIG_BLOCK, &stopping, NULL);
    return signalfd(-1, &stopping, SFD_NONBLOCK | SFD_CLOEXEC);
}

static bool prepare_folder(const char *out, struct ga_error *error) {
    return ((out == NULL || ga_files_make_folder(out)) &&
            access(out ? out : ".", W_OK | X_OK) == 0) ||
           ga_fail_errno(error, "cannot write to %s", out ? out : "the current folder (see --out)");
}

static bool send_request(struct ga_visit *visit, const char *verb, struct ga_error *error) {
    char hook[PATH_MAX];
    struct ga_text settings = {0};
    for (size_t i = 0; i < visit->setup.variables.count; i++) {
        const struct ga_variable *variable = &visit->setup.variables.items[i];
        ga_text_format(&settings, "%s=%s", variable->name, variable->value);
        ga_text_add_bytes(&settings, "", 1);
    }
    bool ok = (!settings.failed || ga_fail_memory(error)) && ga_locate_hook(hook, error) &&
              ga_staging_request(&visit->staging, hook, verb, &settings, error);
    ga_text_free(&settings);
    return ok;
}

static int visit_target(struct ga_visit *visit, const struct ga_visit_plan *plan) {
    struct ga_error error;
    const char *wanted = visit->setup.settings.cmd;
    if (wanted != NULL && strstr(visit->target.command, wanted) == NULL) {
        ga_error_set(&error, "the command line of process %d does not contain '%s' (--cmd)",
                     (int)visit->target.pid, wanted);
        return ga_output_failure(&error);
    }
    if (!ga_target_check(&visit->target, &error) || !prepare_folder(visit->out, &error))
        return ga_output_failure(&error);
    int signals = catch_signals();
    bool accepted = ga_staging_create(&visit->staging, &visit->target, &error) &&
                    send_request(visit, plan->verb, &error);
    if (accepted)
        follow(visit, plan, signals);
    int status = accepted ? plan->conclude(visit, plan->context) : ga_output_failure(&error);
    ga_staging_remove(&visit->staging);
    ga_files_close(&signals);
    return status;
}

int ga_visit_run(const struct ga_arguments *arguments, const struct ga_visit_plan *plan) {
    struct ga_visit visit = {0};
    struct ga_error error;
    const char *operand = arguments->operands.items[0];
    uint64_t pid = 0;
    int status;
    if (!ga_units_parse_count(operand, &pid, &error) || pid == 0 || pid > INT_MAX) {
        status = ga_output_usage(arguments->command,
                                 "'%s' is not a process id; `genaware ps` lists them", operand);
    } else if (!ga_setup_read(arguments, &visit.setup, &error)) {
        status = ga_output_usage(arguments->command, "%s", error.text);
    } else {
        visit.out = visit.setup.settings.out;
        status = ga_target_open((pid_t)pid, &visit.target, &error) ? visit_target(&visit, plan)
                                                                   : ga_output_failure(&error);
        ga_target_close(&visit.target);
    }
    ga_setup_free(&visit.setup);
    ga_text_free(&visit.outcome);
    ga_array_free(&visit.dumps);
    return status;
}
