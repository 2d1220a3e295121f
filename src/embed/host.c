/* genaware_start, genaware_collected and genaware_stop: a host's side of a watch. */
#include "embed/genaware.h"

#include "base/clock.h"
#include "base/numbers.h"
#include "base/text.h"
#include "capture/process.h"
#include "capture/watch.h"
#include "embed/guard.h"
#include "embed/sized.h"
#include "embed/walk.h"

#include <errno.h>
#include <limits.h>
#include <pthread.h>
#include <stdio.h>
#include <sys/auxv.h>
#include <unistd.h>

/* It is never freed, because a capture may outlive genaware_stop. */
struct genaware {
    struct genaware *next;
    struct ga_embed_gc_state gc_state;
    struct ga_runtime runtime;
    struct ga_settings settings;
    char name[128];
    char command[256];
    char out[PATH_MAX]; /* absolute, for a forked child that has changed its folder */
    char journal[PATH_MAX];
    char debug_dir[PATH_MAX];
    atomic_bool stopped;

    /* These belong to one process. */
    struct ga_watch *watch; /* NULL if it could not start */
    pid_t pid;
    unsigned forks;
    uint64_t collections;
    bool complained;
};

static _Atomic(struct genaware *) all_heaps;

/* Between the first process and this one. */
static unsigned forks;

static void count_fork(void) {
    forks++;
}

static void follow_forks(void) {
    pthread_atfork(NULL, NULL, count_fork);
}

/* A privileged program must not write where its caller says. */
static bool is_wanted(void) {
    for (char **entry = environ; entry != NULL && *entry != NULL; entry++) {
        if (ga_starts_with(*entry, GA_SETTING_PREFIX) && !ga_ends_with(*entry, "="))
            return getauxval(AT_SECURE) == 0;
    }
    return false;
}

static void complain(const char *journal, const char *problem) {
    ga_journal_problem(&(struct ga_journal){.path = journal, .pid = (uint64_t)getpid()},
                       "%s; this process runs on unwatched", problem);
}

static void make_absolute(const char *path, char *absolute) {
    char folder[PATH_MAX];
    if (path[0] == '/' || getcwd(folder, sizeof folder) == NULL)
        snprintf(absolute, PATH_MAX, "%s", path);
    else
        snprintf(absolute, PATH_MAX, "%s%s%s", folder, *path ? "/" : "", path);
}

/* A server may overwrite its environment, to change what ps shows. */
static void keep_settings(struct genaware *heap, const struct ga_settings *settings) {
    heap->settings = *settings;
    heap->settings.cmd = NULL;
    make_absolute(settings->out ? settings->out : "", heap->out);
    if (settings->journal != NULL) {
        make_absolute(settings->journal, heap->journal);
        heap->settings.journal = heap->journal;
    }
    if (settings->debug_dir != NULL) {
        make_absolute(settings->debug_dir, heap->debug_dir);
        heap->gc_state.debug_dir = heap->debug_dir;
    }
}

static bool adopt_host(struct genaware *heap, const struct genaware_host *given,
                       struct ga_error *error) {
    struct genaware_host *host = &heap->gc_state.host;
    size_t first_version = offsetof(struct genaware_host, walk_roots) + sizeof host->walk_roots;
    if (!ga_sized_copy(host, sizeof *host, given, first_version))
        return ga_fail(error, "genaware_start needs a struct genaware_host with its struct_size");
    if (host->walk_objects == NULL || host->walk_references == NULL || host->walk_roots == NULL)
        return ga_fail(error, "genaware_start needs walk_objects, walk_references and walk_roots");
    snprintf(heap->name, sizeof heap->name, "%s", host->name ? host->name : "unnamed runtime");
    heap->runtime =
        (struct ga_runtime){.context = &heap->gc_state,
                            .name = heap->name,
                            .syntax = GA_SPOOL_SYNTAX_PLAIN,
                            .walks_in_process = host->flags & GENAWARE_HOST_WALK_IN_PROCESS,
                            .walk = ga_embed_walk,
                            .name_keys = ga_embed_name_keys};
    return true;
}

/* False if GENAWARE_CMD leaves this process out. */
static bool read_command(struct genaware *heap, const char *wanted) {
    struct ga_command_line line = {0};
    ga_command_line_read(&line);
    const char *program = ga_command_line_next(&line, NULL);
    snprintf(heap->command, sizeof heap->command, "%s", program ? basename(program) : "");
    bool matches = wanted == NULL || ga_command_line_contains(&line, wanted);
    ga_command_line_free(&line);
    return matches;
}

/* In a forked child the parent's watch is left as it is: its threads are gone, with its locks. */
static bool watch_this_process(struct genaware *heap) {
    struct ga_error error;
    heap->watch = ga_watch_start(&heap->runtime, &heap->settings, heap->command, &error);
    heap->pid = getpid();
    heap->forks = forks;
    heap->collections = 0;
    heap->settings.out = heap->out;
    if (heap->watch == NULL)
        complain(heap->settings.journal, error.text);
    return heap->watch != NULL;
}

static bool set_up(struct genaware *heap, const struct genaware_host *host) {
    struct ga_error error;
    struct ga_settings settings = ga_settings_none();
    if (!ga_settings_read(&settings, environ, &error) || !adopt_host(heap, host, &error)) {
        complain(settings.journal, error.text);
        return false;
    }
    if (!read_command(heap, settings.cmd)) {
        ga_journal_add(&(struct ga_journal){.path = settings.journal, .pid = (uint64_t)getpid()},
                       GA_JOURNAL_IGNORED, "its command line does not contain GENAWARE_CMD");
        return false;
    }
    keep_settings(heap, &settings);
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, follow_forks);
    return watch_this_process(heap);
}

struct genaware *genaware_start(const struct genaware_host *host) {
    if (!is_wanted())
        return NULL;
    int host_errno = errno;
    struct ga_pages pages = {0};
    struct genaware *heap = ga_pages_extend(&pages, sizeof *heap);
    if (heap == NULL) {
        complain(NULL, "out of memory");
    } else if (set_up(heap, host)) {
        heap->next = atomic_load(&all_heaps);
        while (!atomic_compare_exchange_weak(&all_heaps, &heap->next, heap))
            continue;
    } else {
        ga_pages_free(&pages);
        heap = NULL;
    }
    errno = host_errno;
    return heap;
}

/* Keeps nonsense from overflowing a sum, or from passing for GA_UNKNOWN. */
static uint64_t bounded(uint64_t bytes) {
    return ga_least(bytes, (uint64_t)1 << 56);
}

static struct ga_collection describe(struct genaware *heap, const struct genaware_collection *given,
                                     uint64_t now_us) {
    struct ga_collection collection = ga_collection_unknown();
    collection.number = ++heap->collections;
    collection.gen = ga_least(given->gen, GA_GEN_OLDEST);
    collection.background = 0;
    collection.pause_us = ga_least(given->pause_ns / 1000, now_us);
    collection.time_us = ga_watch_time(heap->watch, now_us - collection.pause_us);
    collection.promoted_bytes = bounded(given->promoted_bytes);
    collection.kept_bytes =
        collection.promoted_bytes - ga_least(given->in_flight_bytes, collection.promoted_bytes);
    if ((given->gen_bytes[0] | given->gen_bytes[1] | given->gen_bytes[2]) == 0)
        return collection;
    collection.heap_bytes = 0;
    for (size_t gen = 0; gen <= GA_GEN_OLDEST; gen++) {
        collection.gen_bytes[gen] = bounded(given->gen_bytes[gen]);
        collection.heap_bytes += collection.gen_bytes[gen];
    }
    return collection;
}

static void record(struct genaware *heap, const struct genaware_collection *given) {
    struct genaware_collection known;
    if (!ga_sized_copy(&known, sizeof known, given,
                       offsetof(struct genaware_collection, gen_bytes))) {
        if (!heap->complained)
            ga_journal_problem(
                &(struct ga_journal){.path = heap->settings.journal, .pid = (uint64_t)heap->pid},
                "genaware_collected ignores a collection with no struct_size");
        heap->complained = true;
        return;
    }
    uint64_t now_us = ga_clock_us();
    struct ga_collection collection = describe(heap, &known, now_us);
    if (ga_watch_decide(heap->watch, &collection)) {
        heap->gc_state.gen = (uint32_t)collection.gen;
        ga_watch_capture(heap->watch, &collection, now_us);
    }
    ga_watch_record(heap->watch, &collection);
}

void genaware_collected(struct genaware *heap, const struct genaware_collection *collection) {
    if (heap == NULL || atomic_load(&heap->stopped))
        return;
    /* A callback that allocates may start a collection, inside the one that is being captured. */
    if (heap->gc_state.walking)
        return;
    int host_errno = errno;
    if (heap->forks != forks)
        watch_this_process(heap);
    if (heap->watch != NULL)
        record(heap, collection);
    errno = host_errno;
}

void genaware_stop(struct genaware *heap) {
    if (heap == NULL || atomic_exchange(&heap->stopped, true))
        return;
    int host_errno = errno;
    /* A callback that calls exit() in the process still holds the watch's lock. */
    if (heap->watch != NULL && heap->pid == getpid() && !heap->gc_state.walking)
        ga_watch_exit(heap->watch);
    errno = host_errno;
}

__attribute__((destructor)) static void stop_at_exit(void) {
    ga_guard_escape("called exit");
    for (struct genaware *heap = atomic_load(&all_heaps); heap != NULL; heap = heap->next)
        genaware_stop(heap);
}
