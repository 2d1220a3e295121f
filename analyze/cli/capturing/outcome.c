#include "cli/capturing/outcome.h"

#include "capture/history/summary.h"
#include "capture/journal.h"
#include "cli/commands/import.h"
#include "cli/output.h"
#include "cli/verdict.h"
#include "render/text/leaks.h"
#include "render/text/report.h"
#include "verdict/ranking.h"

#include <inttypes.h>
#include <limits.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    QUIET_PROCESSES_SHOWN = 3
};

struct outcome {
    const struct ga_child *child;
    struct ga_leaks leaks;
    struct ga_report_set set;
    GA_ARRAY(const char *) spools;
    GA_ARRAY(const char *) cores;
    GA_ARRAY(const char *) profiles;
    GA_ARRAY(struct ga_summary) summaries; /* of the processes that collected, or may have */
    struct ga_conversion conversion;
    bool keeps_spools;
    bool takes_censuses;
    size_t watched;
    size_t problems;
    const char *first_ignored;
};

/* Relative to the current folder, where that is shorter. */
static const char *shorten(const char *path) {
    char folder[PATH_MAX];
    if (getcwd(folder, sizeof folder) == NULL || !ga_starts_with(path, folder))
        return path;
    const char *rest = path + strlen(folder);
    return rest[0] == '/' && rest[1] != '/' && rest[1] != '-' ? rest + 1 : path;
}

static bool add_history(struct outcome *outcome, const char *path) {
    outcome->watched++;
    if (access(path, F_OK) != 0)
        return true;
    struct ga_history history = {0};
    struct ga_error error;
    bool ok = true;
    if (!ga_history_read(path, &history, &error))
        ok = ga_report_set_add_unreadable(&outcome->set, path, error.text);
    else if (history.summary.collections > 0 || !history.summary.exited)
        ok = ga_array_push(&outcome->summaries, history.summary) &&
             (!outcome->takes_censuses || history.summary.collections == 0 ||
              ga_processes_add(&outcome->leaks.processes, GA_SOURCE_AT(shorten(path))));
    ga_history_free(&history);
    return ok;
}

/* The application's sandbox let it start no converter, so that work is done here. */
static bool convert_spool(struct outcome *outcome, const char *spool) {
    char dump[PATH_MAX];
    const char *ending = strrchr(spool, '.');
    snprintf(dump, sizeof dump, "%.*s.db", ending ? (int)(ending - spool) : 0, spool);
    struct ga_error error;
    if (!ga_import_file(spool, dump, outcome->conversion, &error)) {
        ga_output_message("%s", error.text);
        return ga_array_push(&outcome->spools, spool);
    }
    if (!outcome->keeps_spools)
        unlink(spool);
    ga_import_mark_completed(dump);
    return ga_report_set_add_dump(&outcome->set, GA_SOURCE_AT(dump));
}

static bool add_entry(struct outcome *outcome, const struct ga_journal_entry *entry) {
    switch (entry->event) {
    case GA_JOURNAL_WATCHING:
        return add_history(outcome, entry->text);
    case GA_JOURNAL_DUMP:
        return ga_report_set_add_dump(&outcome->set, GA_SOURCE_AT(shorten(entry->text)));
    case GA_JOURNAL_SPOOL:
        return ga_array_push(&outcome->spools, shorten(entry->text));
    case GA_JOURNAL_HANDED_OVER:
        return convert_spool(outcome, shorten(entry->text));
    case GA_JOURNAL_CORE:
        return ga_array_push(&outcome->cores, shorten(entry->text));
    case GA_JOURNAL_PROFILE:
        return ga_array_push(&outcome->profiles, shorten(entry->text));
    case GA_JOURNAL_IGNORED:
        if (outcome->first_ignored == NULL)
            outcome->first_ignored = entry->text;
        break;
    case GA_JOURNAL_CENSUS:
        break;
    case GA_JOURNAL_PROBLEM:
        outcome->problems++;
        break;
    }
    return true;
}

static int compare_summaries(const void *left, const void *right) {
    const struct ga_summary *a = left;
    const struct ga_summary *b = right;
    int order = GA_ORDER(b->triggered, a->triggered);
    return order != 0 ? order : GA_ORDER(b->collections, a->collections);
}

static void describe_unfinished(const struct ga_child *child, const struct ga_summary *summary,
                                const struct ga_settings *settings, struct ga_text *text) {
    char ending[128] = "crashed, was killed or still runs";
    if (child != NULL && (uint64_t)child->pid == summary->pid && WIFSIGNALED(child->wait_status))
        snprintf(ending, sizeof ending, "died of signal %d (%s)", WTERMSIG(child->wait_status),
                 strsignal(WTERMSIG(child->wait_status)));
    ga_summary_describe_unfinished(summary, settings, ending, text);
}

static void tell_of_process(const struct outcome *outcome, const struct ga_summary *summary,
                            const struct ga_settings *settings) {
    struct ga_text text = {0};
    if (outcome->watched > 1 && summary->pid != 0)
        ga_text_format(&text, "pid %" PRIu64 ": ", summary->pid);
    if (summary->triggered > 0)
        ga_text_add(&text, "the trigger fired, but no dump came of it");
    else if (!summary->exited)
        describe_unfinished(outcome->child, summary, settings, &text);
    else
        ga_summary_describe(summary, settings, GA_WORDING_FLAGS, &text);
    ga_output_message("%s", text.failed ? "out of memory" : ga_text_string(&text));
    ga_text_free(&text);
}

static void tell_of_no_capture(struct outcome *outcome, const struct ga_settings *settings) {
    size_t count = outcome->summaries.count;
    ga_array_sort(&outcome->summaries, compare_summaries);
    for (size_t i = 0; i < count && i < QUIET_PROCESSES_SHOWN; i++)
        tell_of_process(outcome, &outcome->summaries.items[i], settings);
    if (count > QUIET_PROCESSES_SHOWN)
        ga_output_message("nothing was captured in %zu more processes",
                          count - QUIET_PROCESSES_SHOWN);
    if (count > 0)
        return;

    /* A problem of a process that was watched, and never collected, was only a warning. */
    if ((outcome->problems > 0 && outcome->watched == 0) || outcome->set.unreadable.count > 0)
        ga_output_message("nothing was captured, for the reason above");
    else if (outcome->watched > 0 && outcome->takes_censuses && !settings->collect)
        ga_output_message("nothing triggered: the process had no garbage collection, so whether it "
                          "leaks is undecided; --collect forces collections");
    else if (outcome->watched > 0)
        tell_of_process(outcome, &(struct ga_summary){.exited = 1}, settings);
    else if (outcome->first_ignored != NULL)
        ga_output_message("no process was watched: %s", outcome->first_ignored);
    else
        ga_output_message(
            "no .NET runtime loaded the hook. It needs .NET 8 or later, not Native "
            "AOT, with diagnostics on, and a command that passes its environment on. "
            "A genaware that was built from source serves only its own C library and processor. "
            "Another runtime has to call genaware_start");
}

static bool saw_only_start_up(const struct outcome *outcome) {
    uint64_t collections = 0;
    for (size_t i = 0; i < outcome->summaries.count; i++)
        collections += outcome->summaries.items[i].collections;
    return ga_ranking_saw_only_start_up(&outcome->set, 0, collections);
}

static void add_captures(struct ga_page *page, const struct outcome *outcome) {
    const struct ga_report_set *set = &outcome->set;
    if (outcome->leaks.verdict == GA_RUN_HEALTHY &&
        ga_leaks_count(&outcome->leaks, GA_HOLDER_CHURN) == 0)
        ga_render_needless_spikes(page, set);
    for (size_t i = 0; i < set->reports.count; i++) {
        ga_page_add(page, "genaware: wrote %s. ", set->reports.items[i].path);
        ga_render_collection(page, &set->reports.items[i]);
        ga_page_end_line(page);
    }
    if (saw_only_start_up(outcome))
        ga_page_line(page, "genaware: the first collection promotes all that start-up made; "
                           "--after 10 skips it.");
    if (outcome->leaks.verdict != GA_RUN_UNDECIDED)
        return;
    ga_page_gap(page);
    ga_render_suspects(page, set);
    ga_page_gap(page);
    ga_page_add(page, "See more: genaware report");
    for (size_t i = 0; i < set->reports.count; i++)
        ga_page_shell_word(page, set->reports.items[i].path);
    ga_page_end_line(page);
}

static const char *first_sampled(const struct ga_settings *settings) {
    int kind = 0;
    while (kind + 1 < GA_SAMPLE_KIND_COUNT && !(settings->sample >> kind & 1))
        kind++;
    return ga_sample_kind_name(kind);
}

/* Of numbered profiles the journal has the first, which may have been rotated away. */
static void add_profile(struct ga_page *page, const char *path,
                        const struct ga_settings *settings) {
    const char *number = strstr(basename(path), ".1.profile");
    if (ga_setting_or(settings->profile_keep, 0) == 0) {
        ga_page_add(page, "genaware: wrote a profile; see it with: ");
        char command[32];
        snprintf(command, sizeof command, "profile --kind %s", first_sampled(settings));
        ga_page_command(page, command, path, NULL);
    } else if (number != NULL) {
        ga_page_line(page, "genaware: wrote profiles; `genaware profile` reads %.*s.*.profile",
                     (int)(number - path), path);
    }
}

static void add_more(struct ga_page *page, const struct ga_processes *processes) {
    ga_page_add(page, "See more: genaware leaks");
    for (size_t i = 0; i < processes->all.count; i++)
        ga_page_shell_word(page, processes->all.items[i].list.path);
    ga_page_end_line(page);
}

static void tell(struct outcome *outcome, const struct ga_settings *settings) {
    const struct ga_report_set *set = &outcome->set;
    for (size_t i = 0; i < set->unreadable.count; i++)
        ga_output_message("%s", set->unreadable.items[i].message);

    const struct ga_leaks *leaks = &outcome->leaks;
    ga_verdict_tell_unreadable(leaks);
    struct ga_page page = ga_output_page(stderr);
    if (leaks->processes.all.count > 0) {
        ga_render_leaks_briefly(&page, leaks);
        ga_page_gap(&page);
        ga_output_write(stderr, &page.text);
    }
    for (size_t i = 0; i < outcome->spools.count; i++) {
        ga_page_add(&page, "genaware: a capture is still a spool; finish it with: ");
        ga_page_command(&page, "import", outcome->spools.items[i], NULL);
    }
    for (size_t i = 0; i < outcome->profiles.count; i++)
        add_profile(&page, outcome->profiles.items[i], settings);
    for (size_t i = 0; i < outcome->cores.count; i++) {
        ga_page_add(
            &page,
            "genaware: wrote a core dump, which holds values; open it with: dotnet-dump analyze");
        ga_page_shell_word(&page, outcome->cores.items[i]);
        ga_page_end_line(&page);
    }
    if (set->reports.count > 0)
        add_captures(&page, outcome);
    else if (outcome->spools.count == 0 && outcome->cores.count == 0 &&
             (leaks->verdict == GA_RUN_UNDECIDED || settings->count == 0))
        tell_of_no_capture(outcome, settings);
    if (ga_leaks_has_censuses(leaks))
        add_more(&page, &leaks->processes);
    ga_output_write(stderr, &page.text);
}

void ga_outcome_tell(const struct ga_text *journal, const struct ga_settings *settings,
                     const struct ga_child *child) {
    struct outcome outcome = {.child = child,
                              .conversion = {.summary = settings->summary, .jobs = settings->jobs},
                              .keeps_spools = settings->keep_spool,
                              .takes_censuses = ga_settings_take_censuses(settings)};
    struct ga_journal_entry entry;
    size_t position = 0;
    bool ok = !journal->failed;
    while (ok && ga_journal_next(ga_text_string(journal), journal->bytes.count, &position, &entry))
        ok = add_entry(&outcome, &entry);
    if (ok && ga_ranking_make(&outcome.set) && ga_verdict_reach(&outcome.leaks, NULL, false))
        tell(&outcome, settings);
    else
        ga_output_no_memory();
    ga_leaks_free(&outcome.leaks);
    ga_report_set_free(&outcome.set);
    ga_array_free(&outcome.spools);
    ga_array_free(&outcome.cores);
    ga_array_free(&outcome.profiles);
    ga_array_free(&outcome.summaries);
}
