#include "clr/hook.h"

#include "clr/naming.h"
#include "clr/program.h"
#include "clr/versions.h"
#include "clr/walk.h"

#include <stdio.h>
#include <unistd.h>

static bool walk_heap(void *context, struct ga_walk *walk, struct ga_error *error) {
    struct ga_clr_hook *hook = context;
    return ga_clr_walk(hook->version, &hook->collections.moment, &hook->registry, walk, error);
}

static bool name_heap(void *context, struct ga_walk *walk, struct ga_spool_writer *names,
                      struct ga_error *error) {
    struct ga_clr_hook *hook = context;
    return ga_clr_name(hook->info, hook->version, &hook->registry, walk, names, error);
}

static const char *reason_to_ignore(const struct ga_settings *settings,
                                    const struct ga_command_line *line) {
    if (settings->cmd != NULL && !ga_command_line_contains(line, settings->cmd))
        return "its command line does not contain GENAWARE_CMD";
    if (!settings->sdk && ga_clr_program_is_sdk(line))
        return "it is one of the .NET SDK's own tools";
    return NULL;
}

static bool open_runtime(struct ga_clr_hook *hook, struct ga_com *unknown, struct ga_error *error) {
    hook->info = ga_clr_info_open(unknown);
    if (hook->info == NULL)
        return ga_fail(error, "this .NET runtime is older than version 8");
    struct ga_clr_version version = ga_clr_info_version(hook->info);
    hook->version = version.major;
    snprintf(hook->runtime_name, sizeof hook->runtime_name, ".NET %u.%u.%u", version.major,
             version.minor, version.patch);
    hook->runtime = (struct ga_runtime){.context = hook,
                                        .name = hook->runtime_name,
                                        .syntax = GA_SPOOL_SYNTAX_CLR,
                                        .walk = walk_heap,
                                        .name_keys = name_heap};
    pthread_mutex_init(&hook->registry.lock, NULL);
    pthread_mutex_init(&hook->collections.lock, NULL);
    hook->collections.info = hook->info;
    hook->collections.registry = &hook->registry;
    hook->collections.runtime = &hook->runtime;
    return true;
}

static bool prepare_for_roots(struct ga_clr_hook *hook, const struct ga_settings *settings,
                              const struct ga_journal *journal, struct ga_error *error) {
    struct ga_clr_mask *mask = &hook->collections.mask;
    if (!ga_clr_mask_start(mask, hook->info, error))
        return false;
    if (!settings->supported_api && hook->version <= GA_CLR_NEWEST_TESTED &&
        ga_clr_mask_find_words(mask))
        return true;
    if (!ga_clr_mask_stop_background_gc(mask, error))
        return false;
    if (!settings->supported_api)
        ga_journal_problem(journal,
                           "background GC is off in this process, because genaware knows no other "
                           "way to get roots from %s",
                           hook->runtime_name);
    return true;
}

static bool start_watching(struct ga_clr_hook *hook, const struct ga_settings *settings,
                           const char *command, const struct ga_journal *journal,
                           struct ga_error *error) {
    struct ga_clr_collections *collections = &hook->collections;
    collections->needs_heap_bound = settings->heap != GA_UNKNOWN;
    collections->watch = ga_watch_start(&hook->runtime, settings, command, error);
    if (collections->watch == NULL || !prepare_for_roots(hook, settings, journal, error))
        return false;
    ga_hresult status = ga_clr_info_start_gc_events(hook->info);
    return status >= 0 ||
           ga_fail(error, "the runtime refused to send its GC events (0x%08X)", (unsigned)status);
}

bool ga_clr_hook_start(struct ga_clr_hook *hook, struct ga_com *unknown) {
    struct ga_error error;
    struct ga_settings settings = ga_settings_none();
    bool ok = ga_settings_read(&settings, environ, &error);
    struct ga_journal journal = {settings.journal, (uint64_t)getpid()};
    struct ga_command_line line = {0};
    ga_command_line_read(&line);
    const char *ignored = reason_to_ignore(&settings, &line);
    ok = ok && !ignored && open_runtime(hook, unknown, &error) &&
         start_watching(hook, &settings, ga_clr_program_name(&line), &journal, &error);
    ga_command_line_free(&line);
    if (ignored != NULL)
        ga_journal_add(&journal, GA_JOURNAL_IGNORED, ignored);
    else if (!ok)
        ga_journal_problem(&journal, "%s; this process runs on unwatched", error.text);
    return ok;
}
