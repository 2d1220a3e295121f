#include "clr/sampler/sampling.h"

#include "base/clock.h"
#include "capture/thread.h"

#include <unistd.h>

#define EXIT_WAIT_US 5000000

static struct ga_clr_sampler *_Atomic current;
static struct ga_clr_session *owner;
static atomic_uint users;
static uint64_t event_session;

struct ga_clr_sampler *ga_clr_sampling_enter(void) {
    if (current == NULL)
        return NULL;
    users++;
    struct ga_clr_sampler *sampler = current;
    if (sampler == NULL)
        users--;
    return sampler;
}

void ga_clr_sampling_leave(void) {
    users--;
}

/* Starting an event session runs managed code on the calling thread. From then on the runtime
 * refuses that thread most of its calls, so those are made from a new one. */
static void on_fresh_thread(void *(*function)(void *), void *argument) {
    pthread_t thread;
    if (ga_thread_start(&thread, function, argument))
        pthread_join(thread, NULL);
    else
        function(argument);
}

struct publication {
    struct ga_clr_sampler *sampler;
    struct ga_clr_registry *registry;
};

/* Under the registry's lock, so that no thread is missed, and none is added after its end. */
static void *publish(void *publication) {
    struct ga_clr_sampler *sampler = ((struct publication *)publication)->sampler;
    struct ga_clr_registry *registry = ((struct publication *)publication)->registry;
    pthread_mutex_lock(&registry->lock);
    current = sampler;
    for (size_t i = 0; i < GA_PAGES_COUNT(&registry->threads, ga_clr_thread); i++)
        ga_clr_thread_table_add(&sampler->thread_table,
                                ((const ga_clr_thread *)registry->threads.bytes)[i], false);
    pthread_mutex_unlock(&registry->lock);
    return NULL;
}

static void *free_sampler(void *sampler) {
    ga_clr_sampler_free(sampler);
    return NULL;
}

static void set_sampler(struct ga_clr_hook *hook, struct ga_clr_sampler *sampler) {
    for (size_t i = 0; i < GA_CLR_SESSION_COUNT; i++) {
        struct ga_clr_collections *collections = &hook->sessions[i].collections;
        pthread_mutex_lock(&collections->lock);
        collections->sampler = sampler;
        pthread_mutex_unlock(&collections->lock);
    }
}

static void withdraw(struct ga_clr_hook *hook, struct ga_clr_sampler *sampler) {
    if (event_session != 0)
        ga_clr_info_stop_events(hook->info, event_session);
    event_session = 0;
    ga_clr_mask_set_sampling(&hook->mask, false, false);
    ga_clr_sampler_stop(sampler, INT64_MAX);
    current = NULL;
    while (users > 0)
        usleep(1000);
    on_fresh_thread(free_sampler, sampler);
}

static bool connect_sampler(struct ga_clr_hook *hook, struct ga_clr_sampler *sampler,
                            struct ga_error *error) {
    uint32_t kinds = sampler->event_sampler.kinds;
    ga_hresult status = ga_clr_mask_set_sampling(&hook->mask, kinds >> GA_SAMPLE_EXCEPTIONS & 1,
                                                 kinds >> GA_SAMPLE_ALLOC & 1);
    if (status >= 0 && sampler->events.keywords != 0)
        status = ga_clr_info_start_events(hook->info, sampler->events, &event_session);
    if (status < 0)
        return ga_fail(error, "the runtime refused to send its events (0x%08X)", (unsigned)status);
    return ga_clr_sampler_start(sampler) || ga_fail_errno(error, "cannot start a thread");
}

static bool start(struct ga_clr_session *session, const struct ga_settings *settings,
                  struct ga_error *error) {
    struct ga_clr_hook *hook = session->hook;
    if (current != NULL)
        return ga_fail(
            error, "the process has been sampling since its launch, and dumps get those samples");
    struct ga_clr_sampler *sampler = ga_clr_sampler_create(
        hook->info, hook->version, settings, ga_watch_setup(session->collections.watch), error);
    if (sampler == NULL)
        return false;
    on_fresh_thread(publish, &(struct publication){sampler, &hook->registry});
    if (!connect_sampler(hook, sampler, error)) {
        withdraw(hook, sampler);
        return false;
    }
    owner = session;
    set_sampler(hook, sampler);
    return true;
}

void ga_clr_sampling_start(struct ga_clr_session *session, const struct ga_settings *settings) {
    struct ga_error error;
    if (ga_setting_or(settings->sample, 0) != 0 && !start(session, settings, &error))
        ga_journal_problem(&ga_watch_setup(session->collections.watch)->journal,
                           "GENAWARE_SAMPLE has no effect: %s", error.text);
}

void ga_clr_sampling_stop(struct ga_clr_session *session) {
    if (owner != session)
        return;
    owner = NULL;
    set_sampler(session->hook, NULL);
    withdraw(session->hook, current);
}

void ga_clr_sampling_exit(void) {
    GA_CLR_WITH_SAMPLER(sampler) {
        ga_clr_sampler_stop(sampler, ga_clock_us() + EXIT_WAIT_US);
    }
}

void genaware_select_thread(const char *label) {
    GA_CLR_WITH_SAMPLER(sampler) {
        ga_clr_sampler_select(sampler, label ? label : "");
    }
}

void genaware_unselect_thread(void) {
    GA_CLR_WITH_SAMPLER(sampler) {
        ga_clr_sampler_select(sampler, NULL);
    }
}
