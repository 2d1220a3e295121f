#include "capture/watch.h"

#include "base/clock.h"
#include "base/files.h"
#include "base/units.h"
#include "capture/capture_queue.h"
#include "capture/clone/limits.h"
#include "capture/history/history_writer.h"
#include "capture/history/summary.h"
#include "capture/locate.h"
#include "capture/trigger/forcing.h"
#include "capture/trigger/trigger.h"

#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

#define DEFAULT_DISK ((uint64_t)20 * 1000 * 1000 * 1000)
#define DEFAULT_EXIT_WAIT_US 20000000
#define HISTORY_WAIT_US 1000000

struct ga_watch {
    struct ga_pages pages; /* that this lives on */
    struct ga_capture_setup setup;
    char journal_path[PATH_MAX];
    char library_path[PATH_MAX];
    uint64_t started_us;
    struct ga_capture_queue queue;
    struct ga_forcing forcing;
    uint64_t forcing_collections; /* these two are its own: as it first saw the heap after one */
    uint64_t forcing_extent;
    _Atomic uint64_t allocated_bytes; /* GA_UNKNOWN until the runtime tells */

    pthread_mutex_t lock; /* for all that follows */
    bool exiting;
    struct ga_stack stack; /* once it is exiting, that of the thread that began the exit */
    struct ga_trigger trigger;
    enum ga_trigger_kind firing; /* between a decision and the record of that collection */
    bool takes_census;           /* the same */
    bool is_forced;              /* the next collection was asked for, to take a census of */
    uint64_t firing_number;      /* of the latest collection at which the trigger fired */
    struct ga_summary summary;
    struct ga_history_writer writer;
    struct ga_log log;
};

/* The arguments and the result of a call that runs on the watch's stack. */
struct call {
    struct ga_watch *watch;
    const struct ga_collection *collection;
    uint64_t started_us;
    const char *reason;
    bool succeeded;
};

/* With the lock held. */
static bool call_on_own_stack(void (*function)(void *), struct call call) {
    if (!call.watch->exiting)
        ga_stack_run(&call.watch->stack, function, &call);
    return call.succeeded;
}

/* A read-only working folder is usual in a container, and is no reason to give up. */
static bool claim_output(struct ga_capture_setup *setup, const char *folder,
                         struct ga_error *error) {
    if (ga_output_claim(&setup->output, folder, setup->journal.pid, error))
        return true;
    const char *temporary = getenv("TMPDIR");
    struct ga_error ignored;
    if (folder != NULL ||
        !ga_output_claim(&setup->output, temporary && *temporary ? temporary : "/tmp",
                         setup->journal.pid, &ignored))
        return false;
    ga_journal_problem(&setup->journal, "%s; files go to %s, unless GENAWARE_OUT names a folder",
                       error->text, setup->output.folder);
    return true;
}

static bool fill_setup(struct ga_watch *watch, const struct ga_settings *settings,
                       struct ga_error *error) {
    struct ga_capture_setup *setup = &watch->setup;
    setup->keep_spool = settings->keep_spool;
    setup->keeps_values = settings->values;
    setup->summary = settings->summary;
    setup->jobs = settings->jobs;
    setup->writes_core = settings->core || settings->core_only;
    setup->core_only = settings->core_only;
    setup->leaves_spools = settings->attached;
    setup->journal.silent = settings->attached;
    setup->journal.pid = (uint64_t)getpid();
    if (settings->journal != NULL) {
        snprintf(watch->journal_path, sizeof watch->journal_path, "%s", settings->journal);
        setup->journal.path = watch->journal_path;
    }
    /* The converter gets none of the application's variables but the one it may need to start. */
    const char *library_path = getenv("LD_LIBRARY_PATH");
    if (library_path != NULL) {
        snprintf(watch->library_path, sizeof watch->library_path, "LD_LIBRARY_PATH=%s",
                 library_path);
        setup->library_path = watch->library_path;
    }
    if (!claim_output(setup, settings->out, error))
        return false;
    if (!setup->leaves_spools && !ga_locate_program(setup->program, error)) {
        setup->program[0] = '\0';
        ga_journal_problem(&setup->journal, "%s, so captures will stay spools", error->text);
    }
    return true;
}

static struct ga_census_moment census_moment(const struct ga_watch *watch,
                                             const struct ga_collection *collection) {
    return (struct ga_census_moment){
        .time_us = collection->time_us,
        .heap_bytes = ga_setting_or(watch->writer.reading.heap_bytes, 0),
        .allocated_bytes = ga_setting_or(watch->allocated_bytes, 0),
        .is_spike = ga_automatic_keeps_unusually_much(&watch->trigger.automatic, collection)};
}

static bool wants_forced_collection(void *context) {
    struct ga_watch *watch = context;
    const struct ga_runtime *runtime = watch->setup.runtime;
    uint64_t extent = runtime->heap_extent(runtime->context);
    pthread_mutex_lock(&watch->lock);
    if (watch->forcing_collections != watch->summary.collections ||
        extent < watch->forcing_extent || watch->forcing_extent == 0) {
        watch->forcing_collections = watch->summary.collections;
        watch->forcing_extent = extent;
    }
    struct ga_collection next = {.gen = GA_GEN_OLDEST,
                                 .time_us = ga_watch_time(watch, ga_clock_us())};
    struct ga_census_moment now = census_moment(watch, &next);
    now.allocated_bytes += extent - watch->forcing_extent;
    bool wanted = watch->is_forced =
        !watch->exiting &&
        ga_capture_queue_ask_schedule(&watch->queue, ga_census_schedule_is_overdue, now);
    /* Whatever comes of it, the next is not forced at once. */
    if (wanted)
        ga_capture_queue_advance_schedule(&watch->queue, now);
    pthread_mutex_unlock(&watch->lock);
    return wanted;
}

/* Without them the watch goes on, and says why. */
static void start_censuses(struct ga_watch *watch, const struct ga_settings *settings) {
    struct ga_capture_setup *setup = &watch->setup;
    if (!ga_settings_take_censuses(settings) ||
        (!setup->leaves_spools && setup->program[0] == '\0'))
        return;
    void *shared = mmap(NULL, sizeof *setup->has_told_of_census, PROT_READ | PROT_WRITE,
                        MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (shared == MAP_FAILED) {
        ga_journal_problem(&setup->journal, "there is no memory for censuses");
        return;
    }
    setup->has_told_of_census = shared;
    setup->dumps_leaks = ga_settings_dump_leaks(settings);
    watch->forcing =
        (struct ga_forcing){setup->runtime, wants_forced_collection, watch, .started = false};
    if (settings->collect && setup->runtime->collect == NULL)
        ga_journal_problem(&setup->journal,
                           "GENAWARE_COLLECT is ignored: %s cannot be made to collect",
                           setup->runtime->name);
    else if (settings->collect && !ga_forcing_start(&watch->forcing))
        ga_journal_problem(&setup->journal, "GENAWARE_COLLECT is ignored: cannot start a thread");
}

static bool start_history(struct ga_watch *watch, struct ga_error *error) {
    struct ga_output *output = &watch->setup.output;
    watch->summary.pid = watch->setup.journal.pid;
    watch->summary.unix_time_ms = ga_clock_read_us(CLOCK_REALTIME) / 1000;
    watch->writer =
        (struct ga_history_writer){.lock = &watch->lock,
                                   .log = &watch->log,
                                   .summary = &watch->summary,
                                   .fd = output->history_fd,
                                   .started_us = watch->started_us,
                                   .collector_cpu_us = watch->setup.runtime->collector_cpu_us};
    if (ga_history_writer_start(&watch->writer))
        return true;
    ga_error_set_errno(error, "cannot start a thread");
    unlink(ga_output_history_path(output).text);
    ga_files_close(&output->history_fd);
    return false;
}

struct ga_watch *ga_watch_start(const struct ga_runtime *runtime,
                                const struct ga_settings *settings, const char *command,
                                struct ga_error *error) {
    if (!ga_limits_check(settings->attached ? GA_LIMITS_WHILE_RUNNING : GA_LIMITS_AT_START, error))
        return NULL;
    struct ga_pages pages = {0};
    struct ga_watch *watch = ga_pages_extend(&pages, sizeof *watch);
    if (watch == NULL) {
        ga_fail_memory(error);
        return NULL;
    }
    watch->pages = pages;
    watch->setup.runtime = runtime;
    snprintf(watch->setup.command, sizeof watch->setup.command, "%s", command);
    watch->started_us = ga_clock_us();
    watch->trigger = ga_trigger_create(settings);
    pthread_mutex_init(&watch->lock, NULL);
    ga_capture_queue_init(&watch->queue, &watch->setup, ga_setting_or(settings->disk, DEFAULT_DISK),
                          ga_census_schedule_create(settings, watch->started_us));
    watch->allocated_bytes = GA_UNKNOWN;
    if (!(ga_stack_create(&watch->stack) || ga_fail_memory(error)) ||
        !fill_setup(watch, settings, error) || !start_history(watch, error)) {
        ga_stack_free(&watch->stack);
        ga_pages_free(&pages);
        return NULL;
    }
    start_censuses(watch, settings);
    if (!settings->attached)
        ga_watch_announce(watch);
    return watch;
}

void ga_watch_announce(struct ga_watch *watch) {
    ga_journal_add(&watch->setup.journal, GA_JOURNAL_WATCHING,
                   ga_output_history_path(&watch->setup.output).text);
}

const struct ga_capture_setup *ga_watch_setup(const struct ga_watch *watch) {
    return &watch->setup;
}

uint64_t ga_watch_time(const struct ga_watch *watch, uint64_t clock_us) {
    return clock_us > watch->started_us ? clock_us - watch->started_us : 0;
}

static enum ga_trigger_kind ask_trigger(struct ga_watch *watch,
                                        const struct ga_collection *collection) {
    enum ga_trigger_kind kind =
        watch->exiting ? GA_TRIGGER_NONE : ga_trigger_decide(&watch->trigger, collection);
    return kind != GA_TRIGGER_NONE && ga_capture_queue_can_capture(&watch->queue) ? kind
                                                                                  : GA_TRIGGER_NONE;
}

/* The spool of a capture serves for a census too, whether or not one is due. */
static bool ask_schedule(struct ga_watch *watch, const struct ga_collection *collection) {
    bool is_at_hand =
        watch->is_forced || (watch->firing != GA_TRIGGER_NONE && !watch->setup.core_only);
    return watch->setup.has_told_of_census != NULL && !watch->exiting &&
           ga_trigger_allows_census(&watch->trigger, collection) &&
           ga_capture_queue_ask_schedule(&watch->queue,
                                         is_at_hand ? ga_census_schedule_can_afford
                                                    : ga_census_schedule_is_due,
                                         census_moment(watch, collection));
}

bool ga_watch_may_fire(struct ga_watch *watch, const struct ga_collection *bounds) {
    pthread_mutex_lock(&watch->lock);
    watch->firing = GA_TRIGGER_NONE;
    bool may = ask_trigger(watch, bounds) != GA_TRIGGER_NONE || ask_schedule(watch, bounds);
    pthread_mutex_unlock(&watch->lock);
    return may;
}

static void postpone(struct ga_watch *watch, const struct ga_collection *collection) {
    if (watch->firing != GA_TRIGGER_NONE)
        ga_trigger_postpone(&watch->trigger, collection);
    watch->firing = GA_TRIGGER_NONE;
    watch->takes_census = false;
}

static void decide(struct ga_watch *watch, const struct ga_collection *collection) {
    watch->firing = ask_trigger(watch, collection);
    watch->takes_census =
        ask_schedule(watch, collection) && !(watch->firing && watch->setup.core_only);
    if (watch->takes_census) {
        watch->is_forced = false;
        ga_capture_queue_advance_schedule(&watch->queue, census_moment(watch, collection));
    }
    watch->summary.triggered += watch->firing != GA_TRIGGER_NONE;
    watch->summary.censuses_due += watch->takes_census;
    if (watch->firing != GA_TRIGGER_NONE)
        watch->firing_number = collection->number;
}

static void admit(void *argument) {
    struct call *call = argument;
    call->succeeded = ga_capture_queue_admit(&call->watch->queue, call->collection->number,
                                             call->watch->firing == GA_TRIGGER_NONE);
}

bool ga_watch_decide(struct ga_watch *watch, const struct ga_collection *collection) {
    pthread_mutex_lock(&watch->lock);
    decide(watch, collection);
    bool fires = watch->firing != GA_TRIGGER_NONE || watch->takes_census;
    if (fires &&
        !call_on_own_stack(admit, (struct call){.watch = watch, .collection = collection})) {
        postpone(watch, collection);
        fires = false;
    }
    pthread_mutex_unlock(&watch->lock);
    return fires;
}

/* With what the watch knows, and the runtime does not. */
static struct ga_collection completed(const struct ga_watch *watch,
                                      const struct ga_collection *collection) {
    struct ga_collection whole = *collection;
    whole.rss_bytes = watch->writer.reading.rss_bytes;
    whole.gc_cpu_us = watch->writer.reading.gc_cpu_us;
    whole.assemblies = watch->writer.reading.assemblies;
    whole.trigger = collection->number == watch->firing_number ? watch->firing : GA_TRIGGER_NONE;
    return whole;
}

static void capture(void *argument) {
    struct call *call = argument;
    struct ga_watch *watch = call->watch;
    const struct ga_collection *collection = call->collection;
    struct ga_collection whole = completed(watch, collection);
    struct ga_capture_request request = {
        .stack = &watch->stack,
        .log = &watch->log,
        .pauses = &watch->trigger.pauses,
        .collection = &whole,
        .trigger = watch->firing != GA_TRIGGER_NONE ? watch->firing : GA_TRIGGER_LEAK,
        .takes_census = watch->takes_census,
        .allocated_bytes = watch->allocated_bytes,
        .paused_us = watch->started_us + collection->time_us,
        .started_us = call->started_us};
    ga_trigger_explain(&watch->trigger, collection, request.trigger, request.trigger_text,
                       sizeof request.trigger_text);
    call->succeeded = ga_capture_queue_start(&watch->queue, &request);
}

void ga_watch_capture(struct ga_watch *watch, const struct ga_collection *collection,
                      uint64_t started_us) {
    pthread_mutex_lock(&watch->lock);
    if (!call_on_own_stack(
            capture,
            (struct call){.watch = watch, .collection = collection, .started_us = started_us}))
        postpone(watch, collection);
    pthread_mutex_unlock(&watch->lock);
}

static void tell_of_decline(void *argument) {
    const struct call *call = argument;
    ga_capture_queue_skip(&call->watch->queue, GA_SKIP_RUNTIME, call->collection->number,
                          call->reason);
}

void ga_watch_decline(struct ga_watch *watch, const struct ga_collection *collection,
                      const char *reason) {
    pthread_mutex_lock(&watch->lock);
    call_on_own_stack(tell_of_decline,
                      (struct call){.watch = watch, .collection = collection, .reason = reason});
    /* It may come in place of a decision, and more than once. */
    if (collection->number != watch->firing_number && !watch->takes_census)
        decide(watch, collection);
    postpone(watch, collection);
    pthread_mutex_unlock(&watch->lock);
}

void ga_watch_record(struct ga_watch *watch, const struct ga_collection *collection) {
    pthread_mutex_lock(&watch->lock);
    struct ga_trigger *trigger = &watch->trigger;
    ga_summary_add(&watch->summary, &trigger->settings, collection,
                   ga_trigger_is_eligible(trigger, collection));
    struct ga_collection whole = completed(watch, collection);
    ga_trigger_record(trigger, collection, (enum ga_trigger_kind)whole.trigger);
    ga_history_writer_add(&watch->writer, &whole);
    pthread_mutex_unlock(&watch->lock);
}

void ga_watch_add_pause(struct ga_watch *watch, const struct ga_collection *collection,
                        const struct ga_pause_split *split) {
    pthread_mutex_lock(&watch->lock);
    ga_pauses_add(&watch->trigger.pauses, collection, split);
    pthread_mutex_unlock(&watch->lock);
}

void ga_watch_add_allocated(struct ga_watch *watch, uint64_t bytes) {
    watch->allocated_bytes = ga_setting_or(watch->allocated_bytes, 0) + bytes;
}

void ga_watch_set_assemblies(struct ga_watch *watch, uint64_t count) {
    pthread_mutex_lock(&watch->lock);
    watch->writer.reading.assemblies = count;
    pthread_mutex_unlock(&watch->lock);
}

void ga_watch_await_names(struct ga_watch *watch) {
    ga_capture_queue_await_names(&watch->queue);
}

static void say_why_nothing_triggered(const struct ga_watch *watch,
                                      const struct ga_summary *summary) {
    const char *journal = watch->setup.journal.path;
    if (summary->triggered > 0 || watch->setup.journal.silent ||
        (journal != NULL && access(journal, W_OK) == 0))
        return;
    struct ga_text text = {0};
    ga_summary_describe(summary, &watch->trigger.settings, GA_WORDING_VARIABLES, &text);
    ga_journal_say("%s", text.failed ? "nothing triggered" : ga_text_string(&text));
    ga_text_free(&text);
}

/* False if that had been done already. */
static bool stop_watching(struct ga_watch *watch, uint64_t deadline_us) {
    ga_forcing_stop(&watch->forcing, deadline_us);
    pthread_mutex_lock(&watch->lock);
    bool first = !watch->exiting;
    watch->exiting = true;
    watch->summary.exited = 1;
    if (first)
        ga_history_writer_stop(&watch->writer, deadline_us);
    pthread_mutex_unlock(&watch->lock);
    return first;
}

static void await_exit(struct ga_watch *watch) {
    ga_capture_queue_await_exit(
        &watch->queue, ga_setting_or(watch->trigger.settings.exit_wait_us, DEFAULT_EXIT_WAIT_US));
}

static void conclude(void *argument) {
    struct ga_watch *watch = argument;
    pthread_mutex_lock(&watch->lock);
    struct ga_summary summary = watch->summary;
    pthread_mutex_unlock(&watch->lock);
    await_exit(watch);
    if (summary.collections == 0 && summary.triggered == 0)
        unlink(ga_output_history_path(&watch->setup.output).text);
    say_why_nothing_triggered(watch, &summary);
}

void ga_watch_exit(struct ga_watch *watch) {
    if (stop_watching(watch, ga_clock_us() + HISTORY_WAIT_US))
        ga_stack_run(&watch->stack, conclude, watch);
    else
        await_exit(watch);
}

bool ga_watch_has_fired(struct ga_watch *watch) {
    pthread_mutex_lock(&watch->lock);
    bool fired = watch->summary.triggered > 0;
    pthread_mutex_unlock(&watch->lock);
    return fired;
}

bool ga_watch_is_spent(struct ga_watch *watch) {
    pthread_mutex_lock(&watch->lock);
    bool spent = ga_trigger_is_spent(&watch->trigger);
    pthread_mutex_unlock(&watch->lock);
    return spent;
}

void ga_watch_close(struct ga_watch *watch) {
    stop_watching(watch, INT64_MAX);
    ga_capture_queue_await_all(&watch->queue);
}

void ga_watch_free(struct ga_watch *watch) {
    /* If the process is exiting too, that may have given up on the history writer, which uses this
     * memory.
     */
    if (!watch->writer.stopped)
        return;
    struct ga_pages pages = watch->pages;
    ga_stack_free(&watch->stack);
    ga_files_close(&watch->setup.output.history_fd);
    if (watch->setup.has_told_of_census != NULL)
        munmap(watch->setup.has_told_of_census, sizeof *watch->setup.has_told_of_census);
    ga_pages_free(&pages);
}
