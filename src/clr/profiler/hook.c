#include "clr/profiler/hook.h"

#include "clr/profiler/assemblies.h"
#include "clr/profiler/collector_cpu.h"
#include "clr/profiler/deps.h"
#include "clr/profiler/other_tools.h"
#include "clr/profiler/program.h"
#include "clr/sampler/sampling.h"
#include "dotnet/layouts.h"
#include "dotnet/names/naming.h"
#include "dotnet/walk/walk.h"

#include <stdio.h>
#include <unistd.h>

static bool walk_heap(void *context, struct ga_walk *walk, struct ga_error *error) {
    struct ga_clr_session *session = context;
    struct ga_clr_hook *hook = session->hook;
    return ga_clr_walk(hook->version, &session->collections.gc_state, &hook->registry, walk, error);
}

static bool name_heap(void *context, struct ga_walk *walk, struct ga_spool_writer *names,
                      struct ga_error *error) {
    struct ga_clr_session *session = context;
    struct ga_clr_hook *hook = session->hook;
    bool added = true;
    GA_CLR_WITH_SAMPLER(sampler) {
        added = ga_clr_sampler_add_to_spool(sampler, walk->collection, names);
    }
    if (!added)
        return ga_fail_memory(error);
    if (session->mine[0] != '\0') {
        ga_spool_put(names, GA_SPOOL_MINE);
        ga_spool_put_text(names, session->mine);
    }
    ga_clr_deps_write(hook->info, walk, names);
    ga_clr_assemblies_write(hook->info, walk, names);
    return ga_clr_name(&ga_clr_info_reflection, hook->info, hook->version, &hook->registry, walk,
                       names, error);
}

static struct ga_clr_hook *hook_of(void *session) {
    return ((struct ga_clr_session *)session)->hook;
}

/* The runtime is ready for a collection once it has loaded more than its own library. */
static void collect(void *context) {
    struct ga_clr_hook *hook = hook_of(context);
    if (hook->module_count > 1)
        ga_clr_info_force_gc(hook->mask.info);
}

static uint64_t heap_extent(void *context) {
    struct ga_clr_hook *hook = hook_of(context);
    return hook->module_count > 1 ? ga_clr_info_reserved_bytes(hook->mask.info) : 0;
}

static uint64_t heap_limit(void *context, uint64_t cgroup_limit) {
    return ga_clr_heap_limit_bytes(hook_of(context)->heap_limit, cgroup_limit);
}

static struct ga_journal journal_of(const struct ga_settings *settings) {
    return (struct ga_journal){
        .path = settings->journal, .pid = (uint64_t)getpid(), .silent = settings->attached};
}

static void describe_process(struct ga_clr_hook *hook, struct ga_com *info) {
    struct ga_clr_version version = ga_clr_info_version(info);
    hook->version = version.major;
    snprintf(hook->runtime_name, sizeof hook->runtime_name, ".NET %u.%u.%u", version.major,
             version.minor, version.patch);
    struct ga_command_line line = {0};
    ga_command_line_read(&line);
    snprintf(hook->command, sizeof hook->command, "%s", ga_clr_program_name(&line));
    hook->heap_limit = ga_clr_heap_limit_read(&line);
    ga_command_line_free(&line);
}

static void init_sessions(struct ga_clr_hook *hook, struct ga_com *info) {
    pthread_mutex_init(&hook->registry.lock, NULL);
    pthread_rwlock_init(&hook->sessions_lock, NULL);
    for (size_t i = 0; i < GA_CLR_SESSION_COUNT; i++) {
        struct ga_clr_session *session = &hook->sessions[i];
        session->hook = hook;
        session->runtime = (struct ga_runtime){.context = session,
                                               .name = hook->runtime_name,
                                               .syntax = GA_SPOOL_SYNTAX_CLR,
                                               .collector_cpu_us = ga_clr_collector_cpu_us,
                                               .collect = collect,
                                               .heap_extent = heap_extent,
                                               .heap_limit = heap_limit,
                                               .walk = walk_heap,
                                               .name_keys = name_heap};
        session->collections = (struct ga_clr_collections){.info = info,
                                                           .registry = &hook->registry,
                                                           .runtime = &session->runtime,
                                                           .mask = &hook->mask};
        pthread_mutex_init(&session->collections.lock, NULL);
    }
}

static bool prepare_for_roots(struct ga_clr_hook *hook, const struct ga_settings *settings,
                              struct ga_error *error) {
    if (!settings->supported_api && ga_clr_mask_find_words(&hook->mask, hook->version))
        return true;
    if (!ga_clr_mask_stop_background_gc(&hook->mask, error))
        return false;
    struct ga_journal journal = journal_of(settings);
    if (!settings->supported_api)
        ga_journal_problem(&journal,
                           "background GC is off in this process, because genaware knows no other "
                           "way to get roots from %s",
                           hook->runtime_name);
    return true;
}

bool ga_clr_hook_open(struct ga_clr_hook *hook, struct ga_com *unknown,
                      const struct ga_settings *settings, struct ga_error *error) {
    struct ga_com *info = ga_clr_info_open(unknown);
    if (info == NULL)
        return ga_fail(error, "this .NET runtime is older than version 8");
    describe_process(hook, info);
    if (!ga_clr_layouts_read(ga_clr_contract_find(info->table)))
        return ga_fail(error,
                       "%s lays out its types in a way that this version of genaware does not know",
                       hook->runtime_name);
    init_sessions(hook, info);
    if (!ga_clr_mask_start(&hook->mask, info, error) || !prepare_for_roots(hook, settings, error))
        return false;
    hook->info = info;
    return true;
}

static bool start_events(struct ga_clr_hook *hook, struct ga_error *error) {
    if (hook->has_events)
        return true;
    ga_clr_other_tools_follow(hook->info);
    ga_hresult status = ga_clr_mask_set_idle(&hook->mask, false);
    if (status >= 0)
        status = ga_clr_info_start_events(
            hook->info, (struct ga_clr_events){GA_CLR_KEYWORD_GC, GA_CLR_LEVEL_INFORMATIONAL},
            &hook->event_session);
    hook->has_events = status >= 0;
    return hook->has_events ||
           ga_fail(error, "the runtime refused to send its GC events (0x%08X)", (unsigned)status);
}

static void stop_events_if_unused(struct ga_clr_hook *hook) {
    for (size_t i = 0; i < GA_CLR_SESSION_COUNT; i++) {
        if (hook->sessions[i].collections.watch != NULL)
            return;
    }
    if (hook->has_events)
        ga_clr_info_stop_events(hook->info, hook->event_session);
    hook->has_events = false;
    ga_clr_mask_set_idle(&hook->mask, true);
}

bool ga_clr_hook_start_session(struct ga_clr_hook *hook, enum ga_clr_session_kind kind,
                               const struct ga_settings *settings, struct ga_error *error) {
    struct ga_clr_session *session = &hook->sessions[kind];
    snprintf(session->mine, sizeof session->mine, "%s", settings->mine ? settings->mine : "");
    struct ga_watch *watch = ga_watch_start(&session->runtime, settings, hook->command, error);
    if (watch == NULL) {
        stop_events_if_unused(hook);
        return false;
    }
    ga_watch_set_assemblies(watch, hook->module_count);
    ga_clr_collections_start(&session->collections, watch, settings);
    if (start_events(hook, error)) {
        ga_clr_sampling_start(session, settings);
        return true;
    }
    ga_clr_hook_stop_session(hook, kind);
    return false;
}

void ga_clr_hook_stop_session(struct ga_clr_hook *hook, enum ga_clr_session_kind kind) {
    struct ga_clr_collections *collections = &hook->sessions[kind].collections;
    struct ga_watch *watch = collections->watch;
    ga_watch_close(watch);
    ga_clr_sampling_stop(&hook->sessions[kind]);
    pthread_rwlock_wrlock(&hook->sessions_lock);
    ga_clr_collections_stop(collections);
    pthread_rwlock_unlock(&hook->sessions_lock);
    ga_watch_free(watch);
    stop_events_if_unused(hook);
}

void ga_clr_hook_for_each_watch(struct ga_clr_hook *hook,
                                void (*function)(struct ga_watch *watch)) {
    pthread_rwlock_rdlock(&hook->sessions_lock);
    for (size_t i = 0; i < GA_CLR_SESSION_COUNT; i++) {
        struct ga_watch *watch = hook->sessions[i].collections.watch;
        if (watch != NULL)
            function(watch);
    }
    pthread_rwlock_unlock(&hook->sessions_lock);
}

void ga_clr_hook_count_modules(struct ga_clr_hook *hook, int64_t change) {
    hook->module_count += (uint64_t)change;
    pthread_rwlock_rdlock(&hook->sessions_lock);
    for (size_t i = 0; i < GA_CLR_SESSION_COUNT; i++) {
        struct ga_watch *watch = hook->sessions[i].collections.watch;
        if (watch != NULL)
            ga_watch_set_assemblies(watch, hook->module_count);
    }
    pthread_rwlock_unlock(&hook->sessions_lock);
}

static const char *reason_to_ignore(const struct ga_settings *settings) {
    struct ga_command_line line = {0};
    const char *reason = NULL;
    ga_command_line_read(&line);
    if (settings->cmd != NULL && !ga_command_line_contains(&line, settings->cmd))
        reason = "its command line does not contain GENAWARE_CMD";
    else if (!settings->sdk && ga_clr_program_is_sdk(&line))
        reason = "it is one of the .NET SDK's own tools";
    ga_command_line_free(&line);
    return reason;
}

bool ga_clr_hook_launch(struct ga_clr_hook *hook, struct ga_com *unknown) {
    struct ga_error error;
    struct ga_settings settings = ga_settings_none();
    bool ok = ga_settings_read(&settings, environ, &error);
    struct ga_journal journal = journal_of(&settings);
    const char *ignored = reason_to_ignore(&settings);
    if (ignored != NULL) {
        ga_journal_add(&journal, GA_JOURNAL_IGNORED, ignored);
        return false;
    }
    if (ok && ga_clr_hook_open(hook, unknown, &settings, &error) &&
        ga_clr_hook_start_session(hook, GA_CLR_LAUNCHED, &settings, &error))
        return true;
    hook->info = NULL;
    ga_journal_problem(&journal, "%s; this process runs on unwatched", error.text);
    return false;
}
