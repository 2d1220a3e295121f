#include "base/files.h"
#include "capture/journal.h"
#include "cli/capturing/child.h"
#include "cli/capturing/outcome.h"
#include "cli/capturing/setup.h"
#include "cli/output.h"
#include "cli/progress.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

enum {
    POLL_MS = 10,
    SILENT_WAIT_MS = 5000
};

static bool is_inside_sdk(const char *path) {
    char resolved[PATH_MAX];
    if (realpath(path, resolved) == NULL)
        return false;
    for (const char *at = resolved; (at = strstr(at, "/sdk/")) != NULL; at++) {
        if (at[strlen("/sdk/")] >= '0' && at[strlen("/sdk/")] <= '9')
            return true;
    }
    return false;
}

/* The hook skips the SDK's tools, unless one of them is what the user asked to run. */
static bool runs_sdk_tool(const char *const *words) {
    static const char *const verbs[] = {"build", "msbuild", "publish", "restore", "pack", "format"};
    if (strcmp(basename(words[0]), "dotnet") != 0 || words[1] == NULL)
        return false;
    for (size_t i = 0; i < GA_COUNT_OF(verbs); i++) {
        if (strcmp(words[1], verbs[i]) == 0)
            return true;
    }
    while (*words != NULL && !ga_ends_with(*words, ".dll"))
        words++;
    return *words != NULL && is_inside_sdk(*words);
}

static bool runs_tests(const char *const *words) {
    while (*words != NULL && strcmp(*words, "test") != 0 && strcmp(*words, "vstest") != 0)
        words++;
    return *words != NULL;
}

/* The program may change its folder, so a relative --out is settled here. Without one, each
 * process picks its own folder, and says so if that is not the one it started in. */
static bool prepare_folder(struct ga_setup *setup) {
    const char *out = setup->settings.out;
    char absolute[PATH_MAX];
    if (out == NULL)
        return true;
    if (!ga_files_make_folder(out) || realpath(out, absolute) == NULL ||
        access(absolute, W_OK | X_OK) != 0) {
        ga_output_message("warning: cannot write to %s: %s; captures need another --out", out,
                          strerror(errno));
        return true;
    }
    return ga_setup_set(setup, "GENAWARE_OUT", absolute);
}

struct journal {
    int fd; /* -1 without one */
    char path[PATH_MAX];
};

static void create_journal(struct journal *journal, const char *out) {
    const char *const folders[] = {getenv("TMPDIR"), "/tmp", "/dev/shm", out};
    journal->fd = -1;
    for (size_t i = 0; i < GA_COUNT_OF(folders) && journal->fd < 0; i++) {
        if (folders[i] == NULL || folders[i][0] != '/')
            continue;
        snprintf(journal->path, sizeof journal->path, "%s/genaware-journal.XXXXXX", folders[i]);
        journal->fd = mkostemp(journal->path, O_CLOEXEC);
        if (journal->fd >= 0 && !ga_journal_reserve(journal->fd)) {
            unlink(journal->path);
            ga_files_close(&journal->fd);
        }
    }
    if (journal->fd < 0) {
        ga_output_message("warning: cannot create a temporary file: %s; dumps will be neither "
                          "awaited nor summarised",
                          strerror(errno));
        journal->path[0] = '\0';
    }
}

/* False if the user would not wait. */
static bool await_captures(const struct journal *journal, const struct ga_child *child) {
    static const char activity[] = "waiting for a dump to be written";
    struct ga_progress progress = {0};
    bool patient = true;
    for (unsigned waited = 0;
         patient && flock(journal->fd, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK;
         waited += POLL_MS) {
        if (waited == 0 && ga_progress_begin(&progress))
            ga_progress_say(&progress, activity);
        if (waited == SILENT_WAIT_MS && !progress.shown)
            ga_output_message(activity);
        patient = ga_child_pause(child, POLL_MS);
    }
    ga_progress_end(&progress);
    if (!patient)
        ga_output_message("stopped waiting; a dump is still being written");
    return patient;
}

static void summarise(const struct journal *journal, const struct ga_settings *settings,
                      const struct ga_child *child, bool stay_silent_if_empty) {
    struct ga_text entries = {0};
    char chunk[4096];
    for (ssize_t length; (length = read(journal->fd, chunk, sizeof chunk)) > 0;)
        ga_text_add_bytes(&entries, chunk, (size_t)length);
    if (entries.bytes.count > 0 || !stay_silent_if_empty)
        ga_outcome_tell(&entries, settings, child);
    ga_text_free(&entries);
}

static bool export_all(const struct ga_setup *setup) {
    bool ok = true;
    for (size_t i = 0; ok && i < setup->variables.count; i++)
        ok = setenv(setup->variables.items[i].name, setup->variables.items[i].value, 1) == 0;
    return ok;
}

static int launch(const char *const *words, struct ga_setup *setup) {
    bool disabled = ga_setup_warn_if_disabled();
    bool watch_sdk = runs_sdk_tool(words) && ga_setup_get(setup, "GENAWARE_SDK") == NULL;
    if (!prepare_folder(setup) || (watch_sdk && !ga_setup_set(setup, "GENAWARE_SDK", "1")))
        return ga_output_no_memory();

    struct journal journal;
    create_journal(&journal, ga_setup_get(setup, "GENAWARE_OUT"));
    struct ga_child child = {.start_status = GA_EXIT_FAILED};
    struct ga_error error;
    bool started = ((ga_setup_set(setup, "GENAWARE_JOURNAL", journal.path) && export_all(setup)) ||
                    ga_fail_memory(&error)) &&
                   ga_child_start(&child, words, &error);
    if (started)
        ga_child_wait(&child);
    if (journal.fd >= 0) {
        bool complete = started && await_captures(&journal, &child);
        /* Processes that outlive the command find it gone, and report on stderr themselves. */
        unlink(journal.path);
        if (complete)
            summarise(&journal, &setup->settings, &child, disabled);
        close(journal.fd);
    }
    if (started)
        return ga_child_exit_alike(&child);
    ga_output_failure(&error);
    return child.start_status;
}

static int run_run(const struct ga_arguments *arguments) {
    struct ga_setup setup = {.runs_tests = runs_tests(arguments->operands.items)};
    struct ga_profiler_paths hook;
    struct ga_error error;
    int status;
    if (!ga_setup_read(arguments, &setup, &error))
        status = ga_output_usage(arguments->command, "%s", error.text);
    else if (!ga_platform_locate_profilers(NULL, &hook, &error) ||
             !ga_setup_load_hook(&setup, &hook, &error))
        status = ga_output_failure(&error);
    else
        status = launch(arguments->operands.items, &setup);
    ga_setup_free(&setup);
    return status;
}

const struct ga_command ga_command_run = {
    .name = "run",
    .operands = "COMMAND...",
    .summary = "run a program with the hook, and say whether it leaks",
    .description = "Runs a command with the hook in every .NET process that it starts, gives "
                   "its verdict on stderr, and exits as the command did. With "
                   "none of --bytes, --kept, --pause and --heap, it takes censuses and the trigger "
                   "is automatic; with "
                   "several, all must be exceeded. A SIZE is like 1.5MB or 4MiB, and a TIME like "
                   "20ms or 10s.",
    .example = "run --out captures -- dotnet app.dll",
    .least_operands = 1,
    .most_operands = GA_ANY_NUMBER,
    .takes_settings = true,
    .takes_program = true,
    .run = run_run,
};
