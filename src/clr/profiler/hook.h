/* The adapter's state in a process. There is one, and it is never freed: the runtime may call from
 * other threads until the process ends. */
#ifndef GA_CLR_PROFILER_HOOK_H
#define GA_CLR_PROFILER_HOOK_H

#include "clr/profiler/collections.h"
#include "clr/profiler/heap_limit.h"

/* A process can be watched from its launch, by one `attach` and by one `snapshot` at once. */
enum ga_clr_session_kind {
    GA_CLR_LAUNCHED,
    GA_CLR_ATTACHED,
    GA_CLR_SNAPSHOT,
    GA_CLR_SESSION_COUNT
};

struct ga_clr_hook;

struct ga_clr_session {
    struct ga_clr_hook *hook;
    struct ga_runtime runtime;
    char mine[GA_SPOOL_TEXT_MAX];          /* the setting, or empty */
    struct ga_clr_collections collections; /* its watch is NULL while the session is not running */
};

struct ga_clr_hook {
    struct ga_com *info; /* NULL until the hook is the process's profiler */
    unsigned version;
    char runtime_name[32];
    char command[256];
    struct ga_clr_heap_limit heap_limit;
    struct ga_clr_mask mask;
    struct ga_clr_registry registry;
    _Atomic uint64_t module_count;

    /* Read-locked to use a session's watch outside its collections; written to take one away. */
    pthread_rwlock_t sessions_lock;
    struct ga_clr_session sessions[GA_CLR_SESSION_COUNT];
    bool has_events;
    uint64_t event_session;
};

/* At the process's launch. False if it is not to be watched, or cannot be, which has been said. */
bool ga_clr_hook_launch(struct ga_clr_hook *hook, struct ga_com *unknown);

/* Becomes the process's profiler, idle but for following classes and threads. */
bool ga_clr_hook_open(struct ga_clr_hook *hook, struct ga_com *unknown,
                      const struct ga_settings *settings, struct ga_error *error);

/* These two must not run at the same time as each other. Stopping waits for captures under way. */
bool ga_clr_hook_start_session(struct ga_clr_hook *hook, enum ga_clr_session_kind kind,
                               const struct ga_settings *settings, struct ga_error *error);
void ga_clr_hook_stop_session(struct ga_clr_hook *hook, enum ga_clr_session_kind kind);

/* Calls a function with the watch of each running session. */
void ga_clr_hook_for_each_watch(struct ga_clr_hook *hook, void (*function)(struct ga_watch *watch));

void ga_clr_hook_count_modules(struct ga_clr_hook *hook, int64_t change);

#endif
