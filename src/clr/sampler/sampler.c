#include "clr/sampler/sampler.h"

#include "base/clock.h"
#include "base/files.h"
#include "capture/thread.h"
#include "clr/profiler/collector_cpu.h"
#include "clr/sampler/frames.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <unistd.h>

#define DEFAULT_STACKS 100000
#define DEFAULT_EVERY_US 50000
#define DEFAULT_SELECTED_EVERY_US 10000
#define DEFAULT_PAUSE ((struct ga_cpu_budget){.parts_per_million = 20000})
#define DEFAULT_PROFILE_EVERY_US 60000000
#define OBJECTS_MAX 16384
#define QUEUE_SIZE ((size_t)12 * 1024 * 1024)
#define DRAIN_US 25000
#define IDLE_US 250000

/* A capture that is abandoned never comes for its samples. */
#define CAPTURE_PATIENCE_US 120000000

_Static_assert(QUEUE_SIZE / sizeof(struct ga_sample) >= GA_CLR_ALLOC_BURST + 2 * GA_CLR_EVENT_BURST,
               "a burst of each kind fits, with the deepest stacks");
_Static_assert(QUEUE_SIZE / sizeof(struct ga_sample) >=
                   (size_t)2 * GA_CLR_ROUND_CLASSES * GA_CLR_ROUND_THREADS,
               "a round fits");

static void name_id(void *context, uint64_t id, bool is_type, char text[GA_STACK_TEXT_MAX]) {
    ga_clr_frames_name(&((struct ga_clr_sampler *)context)->metadata, id, is_type, text);
}

/* A handle is the address of the runtime's slot for it. */
static bool is_alive(void *context, uint64_t handle) {
    (void)context;
    return __atomic_load_n((const uint64_t *)handle, __ATOMIC_RELAXED) != 0;
}

static void release(void *context, uint64_t handle) {
    ga_clr_info_destroy_handle(((struct ga_clr_sampler *)context)->event_sampler.info, handle);
}

static struct ga_code_place locate(void *context, const struct ga_sample *sample) {
    return ga_clr_places_find(&((struct ga_clr_sampler *)context)->places, sample);
}

static bool wants(const struct ga_settings *settings, enum ga_sample_kind kind) {
    return settings->sample >> kind & 1;
}

struct ga_clr_sampler *ga_clr_sampler_create(struct ga_com *info, unsigned version,
                                             const struct ga_settings *settings,
                                             const struct ga_capture_setup *setup,
                                             struct ga_error *error) {
    struct ga_pages pages = {0};
    struct ga_clr_sampler *sampler = ga_pages_extend(&pages, sizeof *sampler);
    if (sampler == NULL) {
        ga_fail_memory(error);
        return NULL;
    }
    sampler->pages = pages;
    sampler->settings = *settings;
    sampler->setup = setup;
    sampler->has_selection = settings->sample_threads != NULL;
    sampler->metadata = (struct ga_clr_metadata){.ask = &ga_clr_info_reflection, .info = info};
    sampler->places = (struct ga_clr_places){.info = info, .version = version};
    sampler->interval_start_us = ga_clock_us();
    pthread_mutex_init(&sampler->signal_lock, NULL);
    pthread_mutex_init(&sampler->lock, NULL);
    ga_thread_init_condition(&sampler->wake);
    sampler->event_sampler =
        (struct ga_clr_event_sampler){.info = info,
                                      .thread_table = &sampler->thread_table,
                                      .queue = &sampler->queue,
                                      .follow_chance = &sampler->store.follow_chance,
                                      .kinds = (uint32_t)settings->sample,
                                      .wants_messages = settings->sample_messages,
                                      .random = ga_clock_read_us(CLOCK_REALTIME)};
    sampler->events = ga_clr_event_sampler_prepare(&sampler->event_sampler, version);
    sampler->stack_sampler = (struct ga_clr_stack_sampler){
        &sampler->thread_table,          &sampler->queue,           wants(settings, GA_SAMPLE_CPU),
        wants(settings, GA_SAMPLE_WALL), ga_clr_collector_cpu_us(), sampler->event_sampler.random};
    struct ga_sample_store_host host = {sampler, name_id, is_alive, release, locate};
    if (ga_queue_create(&sampler->queue, QUEUE_SIZE) &&
        ga_clr_thread_table_create(&sampler->thread_table, info, settings->sample_threads) &&
        ga_sample_store_create(&sampler->store, host,
                               (uint32_t)ga_setting_or(settings->sample_stacks, DEFAULT_STACKS),
                               OBJECTS_MAX))
        return sampler;
    ga_clr_sampler_free(sampler);
    ga_fail_memory(error);
    return NULL;
}

/* With the lock held, as for all down to the thread's function. */
static void drain(struct ga_clr_sampler *sampler) {
    struct ga_batch batch = ga_queue_take(&sampler->queue);
    ga_sample_store_add_batch(&sampler->store, &batch);
    ga_clr_metadata_free(&sampler->metadata);
}

static void forget_capture(struct ga_clr_waiting_capture *capture) {
    ga_pages_free(&capture->roots);
    *capture = (struct ga_clr_waiting_capture){0};
}

static bool has_waiting_capture(struct ga_clr_sampler *sampler) {
    bool found = false;
    pthread_mutex_lock(&sampler->signal_lock);
    for (size_t i = 0; i < GA_CLR_WAITING_CAPTURES; i++) {
        struct ga_clr_waiting_capture *capture = &sampler->waiting[i];
        if (capture->time_us != 0 && ga_clock_us() - capture->time_us >= CAPTURE_PATIENCE_US)
            forget_capture(capture);
        found |= capture->time_us != 0;
    }
    pthread_mutex_unlock(&sampler->signal_lock);
    return found;
}

/* No sweep while a capture waits: an object that has died since is still one of its survivors. The
 * collections are counted first, so that no object from before them arrives after their sweep. */
static void drain_and_sweep(struct ga_clr_sampler *sampler) {
    uint64_t collections = sampler->event_sampler.collections;
    drain(sampler);
    if (has_waiting_capture(sampler) || collections == sampler->swept_collections)
        return;
    ga_sample_store_sweep_objects(&sampler->store);
    sampler->swept_collections = collections;
}

static struct ga_profile_facts gather_facts(const struct ga_clr_sampler *sampler) {
    return (struct ga_profile_facts){.pid = sampler->setup->journal.pid,
                                     .unix_time_ms = ga_clock_read_us(CLOCK_REALTIME) / 1000,
                                     .duration_us = ga_clock_us() - sampler->interval_start_us,
                                     .kinds = sampler->event_sampler.kinds,
                                     .alloc_method = sampler->event_sampler.alloc_method,
                                     .runtime = sampler->setup->runtime->name,
                                     .command = sampler->setup->command,
                                     .suspensions = sampler->suspensions,
                                     .collections = sampler->swept_collections};
}

/* Through a hidden file, so that a reader never sees half of one. */
static bool store_profile(struct ga_clr_sampler *sampler, const char *path) {
    const struct ga_output *output = &sampler->setup->output;
    struct ga_path file;
    snprintf(file.text, sizeof file.text, "%s/.%s.profile", output->folder, output->stem);
    int fd = ga_files_make_folder(output->folder) ? ga_files_create(file.text) : -1;
    if (fd < 0)
        return false;
    struct ga_profile_facts facts = gather_facts(sampler);
    ga_spool_open(&sampler->writer, fd, ga_output_free_bytes(output));
    ga_sample_store_encode(&sampler->store, &facts, &sampler->writer);
    bool ok = ga_spool_flush(&sampler->writer) && rename(file.text, path) == 0;
    int cause = errno == EDQUOT ? ENOSPC : errno;
    if (!ok)
        unlink(file.text);
    close(fd);
    errno = cause;
    return ok;
}

static void write_profile(struct ga_clr_sampler *sampler) {
    const struct ga_capture_setup *setup = sampler->setup;
    uint64_t keep = ga_setting_or(sampler->settings.profile_keep, 0);
    struct ga_path path =
        ga_output_capture_path(&setup->output, sampler->file_count + 1, "profile");
    if (keep == 0)
        snprintf(path.text, sizeof path.text, "%s/%s.profile", setup->output.folder,
                 setup->output.stem);
    if (!store_profile(sampler, path.text)) {
        if (!sampler->has_told_of_failure)
            ga_journal_problem(&setup->journal, "cannot write %s: %s", path.text, strerror(errno));
        sampler->has_told_of_failure = true;
        return;
    }
    /* `run` needs to hear of it once; `attach` fetches each. */
    if (sampler->file_count++ == 0 || (keep > 0 && sampler->settings.attached))
        ga_journal_add(&setup->journal, GA_JOURNAL_PROFILE, path.text);
    if (keep == 0)
        return;
    if (sampler->file_count > keep)
        unlink(ga_output_capture_path(&setup->output, sampler->file_count - keep, "profile").text);
    ga_sample_store_reset(&sampler->store);
    sampler->suspensions = (struct ga_suspensions){0};
    sampler->interval_start_us = ga_clock_us();
}

static void keep_books(struct ga_clr_sampler *sampler, uint64_t suspension_us,
                       bool is_profile_due) {
    struct ga_suspensions *suspensions = &sampler->suspensions;
    pthread_mutex_lock(&sampler->lock);
    suspensions->count += suspension_us > 0;
    suspensions->total_us += suspension_us;
    if (suspension_us > suspensions->longest_us)
        suspensions->longest_us = suspension_us;
    drain_and_sweep(sampler);
    if (is_profile_due)
        write_profile(sampler);
    pthread_mutex_unlock(&sampler->lock);
}

/* Ends early for the first selection. False once it is asked to stop. */
static bool sleep_until(struct ga_clr_sampler *sampler, uint64_t deadline_us, bool had_selection) {
    pthread_mutex_lock(&sampler->signal_lock);
    while (!sampler->is_stopping && sampler->has_selection == had_selection &&
           ga_thread_wait_until(&sampler->wake, &sampler->signal_lock, deadline_us))
        continue;
    bool goes_on = !sampler->is_stopping;
    pthread_mutex_unlock(&sampler->signal_lock);
    return goes_on;
}

static void start_stack_sampler(const struct ga_clr_sampler *sampler,
                                struct ga_schedule *stack_sampler, enum ga_thread_group group) {
    const struct ga_settings *settings = &sampler->settings;
    uint64_t interval_us =
        group == GA_THREADS_SELECTED
            ? ga_setting_or(settings->sample_threads_every_us, DEFAULT_SELECTED_EVERY_US)
            : ga_setting_or(settings->sample_every_us, DEFAULT_EVERY_US);
    if (sampler->stack_sampler.wants_cpu || sampler->stack_sampler.wants_wall)
        ga_schedule_start(stack_sampler, group, interval_us, ga_clock_us());
}

static struct ga_schedule new_schedule(const struct ga_settings *settings) {
    struct ga_cpu_budget budget =
        settings->sample_pause.fixed_us == GA_UNKNOWN ? DEFAULT_PAUSE : settings->sample_pause;
    return (struct ga_schedule){.origin_us = ga_clock_us(),
                                .fixed_us = budget.fixed_us,
                                .parts_per_million = budget.parts_per_million};
}

/* Gives the length of the suspension, or 0. */
static uint64_t run_round_if_due(struct ga_clr_sampler *sampler, struct ga_schedule *stack_sampler,
                                 uint64_t now_us) {
    struct ga_round round;
    if (!ga_schedule_take(stack_sampler, now_us, &round))
        return 0;
    uint64_t suspension_us = ga_clr_stack_sampler_run(&sampler->stack_sampler, &round);
    ga_schedule_charge(stack_sampler, now_us, suspension_us);
    return suspension_us;
}

/* Only callbacks fill the queue between two rounds. */
static uint64_t longest_sleep_us(const struct ga_settings *settings) {
    bool samples_events = wants(settings, GA_SAMPLE_ALLOC) ||
                          wants(settings, GA_SAMPLE_EXCEPTIONS) || wants(settings, GA_SAMPLE_LOCKS);
    return samples_events ? DRAIN_US : IDLE_US;
}

/* Waking is much of what sampling costs, so the rounds of selected threads wait for a selection. */
static void *run(void *argument) {
    struct ga_clr_sampler *sampler = argument;
    struct ga_schedule stack_sampler = new_schedule(&sampler->settings);
    bool has_selection = false;
    uint64_t profile_every_us =
        ga_setting_or(sampler->settings.profile_every_us, DEFAULT_PROFILE_EVERY_US);
    uint64_t profile_us = profile_every_us ? ga_clock_us() + profile_every_us : UINT64_MAX;
    pthread_setname_np(pthread_self(), "genaware-sample");
    start_stack_sampler(sampler, &stack_sampler, GA_THREADS_OTHER);
    for (;;) {
        if (!has_selection && sampler->has_selection) {
            has_selection = true;
            start_stack_sampler(sampler, &stack_sampler, GA_THREADS_SELECTED);
        }
        uint64_t drain_us = ga_clock_us() + longest_sleep_us(&sampler->settings);
        uint64_t round_us = ga_schedule_next_us(&stack_sampler);
        if (!sleep_until(sampler, round_us < drain_us ? round_us : drain_us, has_selection))
            break;
        uint64_t now_us = ga_clock_us();
        keep_books(sampler, run_round_if_due(sampler, &stack_sampler, now_us),
                   now_us >= profile_us);
        if (now_us >= profile_us)
            profile_us = now_us + profile_every_us;
    }
    if (stack_sampler.interval_us[GA_THREADS_OTHER] != 0)
        ga_clr_stack_sampler_settle(&sampler->stack_sampler);
    keep_books(sampler, 0, true);
    pthread_mutex_lock(&sampler->signal_lock);
    sampler->is_running = false;
    pthread_cond_broadcast(&sampler->wake);
    pthread_mutex_unlock(&sampler->signal_lock);
    return NULL;
}

bool ga_clr_sampler_start(struct ga_clr_sampler *sampler) {
    sampler->is_running = true;
    if (ga_thread_start(&sampler->thread, run, sampler))
        return pthread_detach(sampler->thread) == 0;
    sampler->is_running = false;
    return false;
}

void ga_clr_sampler_select(struct ga_clr_sampler *sampler, const char *label) {
    ga_clr_thread_table_select(&sampler->thread_table, label);
    if (label == NULL || sampler->has_selection)
        return;
    pthread_mutex_lock(&sampler->signal_lock);
    sampler->has_selection = true;
    pthread_cond_broadcast(&sampler->wake);
    pthread_mutex_unlock(&sampler->signal_lock);
}

void ga_clr_sampler_note_capture(struct ga_clr_sampler *sampler, uint64_t collection,
                                 struct ga_clr_gc_state *gc_state) {
    if (!gc_state->wants_weak_roots)
        return;
    pthread_mutex_lock(&sampler->signal_lock);
    struct ga_clr_waiting_capture *oldest = &sampler->waiting[0];
    for (size_t i = 1; i < GA_CLR_WAITING_CAPTURES; i++) {
        if (sampler->waiting[i].time_us < oldest->time_us)
            oldest = &sampler->waiting[i];
    }
    forget_capture(oldest);
    *oldest = (struct ga_clr_waiting_capture){
        ga_clock_us(), collection, sampler->event_sampler.collections, gc_state->weak_roots};
    gc_state->weak_roots = (struct ga_pages){0};
    pthread_mutex_unlock(&sampler->signal_lock);
}

/* With the signal lock held. Two sessions that capture one collection have the same roots. */
static struct ga_clr_waiting_capture take_capture(struct ga_clr_sampler *sampler,
                                                  uint64_t collection) {
    for (size_t i = 0; i < GA_CLR_WAITING_CAPTURES; i++) {
        struct ga_clr_waiting_capture capture = sampler->waiting[i];
        if (capture.time_us != 0 && capture.number == collection) {
            sampler->waiting[i] = (struct ga_clr_waiting_capture){0};
            return capture;
        }
    }
    return (struct ga_clr_waiting_capture){0};
}

static int compare_handles(const void *a, const void *b) {
    return GA_ORDER(((const struct ga_clr_weak_root *)a)->handle,
                    ((const struct ga_clr_weak_root *)b)->handle);
}

static const struct ga_clr_weak_root *find_root(const struct ga_pages *roots, uint64_t handle) {
    struct ga_clr_weak_root key = {.handle = handle};
    return roots->length ? bsearch(&key, roots->bytes, GA_PAGES_COUNT(roots, key), sizeof key,
                                   compare_handles)
                         : NULL;
}

static bool was_alive(const void *roots, uint64_t handle) {
    return find_root(roots, handle) != NULL;
}

static bool encode_for_spool(struct ga_clr_sampler *sampler, const struct ga_profile_facts *facts,
                             struct ga_spool_writer *spool) {
    struct ga_pages profile = {0};
    ga_spool_open_memory(&sampler->writer, &profile, UINT64_MAX);
    ga_sample_store_encode(&sampler->store, facts, &sampler->writer);
    bool ok = ga_spool_flush(&sampler->writer);
    GA_SPOOL_PUT_ALL(spool, GA_SPOOL_PROFILE, profile.length);
    ga_spool_add_bytes(spool, profile.bytes, profile.length);
    ga_pages_free(&profile);
    for (uint32_t i = 0; i < sampler->store.object_count; i++) {
        const struct ga_sample_store_object *object = &ga_sample_store_objects(&sampler->store)[i];
        const struct ga_clr_weak_root *root = find_root(facts->context, object->handle);
        const struct ga_code_place *place = &object->place;
        if (root != NULL)
            GA_SPOOL_PUT_ALL(spool, GA_SPOOL_TRACKED, root->handle, root->address);
        if (root != NULL && place->method != 0)
            GA_SPOOL_PUT_ALL(spool, GA_SPOOL_MADE_AT, root->handle, place->build, place->method,
                             place->offset, place->is_innermost);
    }
    return ok;
}

bool ga_clr_sampler_add_to_spool(struct ga_clr_sampler *sampler, uint64_t collection,
                                 struct ga_spool_writer *spool) {
    pthread_mutex_lock(&sampler->lock);
    drain(sampler);
    struct ga_profile_facts facts = gather_facts(sampler);
    pthread_mutex_lock(&sampler->signal_lock);
    struct ga_clr_waiting_capture capture = take_capture(sampler, collection);
    struct ga_pages roots = capture.roots;
    facts.captured_us = capture.time_us;
    facts.collections = capture.collections;
    bool writes_file = !sampler->is_stopping;
    pthread_mutex_unlock(&sampler->signal_lock);

    if (roots.length > 0)
        qsort(roots.bytes, GA_PAGES_COUNT(&roots, struct ga_clr_weak_root),
              sizeof(struct ga_clr_weak_root), compare_handles);
    facts.was_alive = was_alive;
    facts.context = &roots;
    bool ok = capture.time_us == 0 || encode_for_spool(sampler, &facts, spool);
    ga_pages_free(&roots);
    drain_and_sweep(sampler);
    if (writes_file)
        write_profile(sampler);
    pthread_mutex_unlock(&sampler->lock);
    return ok;
}

void ga_clr_sampler_before_unload(struct ga_clr_sampler *sampler) {
    pthread_mutex_lock(&sampler->lock);
    drain(sampler);
    ga_sample_store_forget_ids(&sampler->store);
    ga_clr_places_forget(&sampler->places);
    pthread_mutex_unlock(&sampler->lock);
}

bool ga_clr_sampler_stop(struct ga_clr_sampler *sampler, uint64_t deadline_us) {
    pthread_mutex_lock(&sampler->signal_lock);
    sampler->is_stopping = true;
    pthread_cond_broadcast(&sampler->wake);
    while (sampler->is_running &&
           ga_thread_wait_until(&sampler->wake, &sampler->signal_lock, deadline_us))
        continue;
    bool has_ended = !sampler->is_running;
    pthread_mutex_unlock(&sampler->signal_lock);
    return has_ended;
}

void ga_clr_sampler_free(struct ga_clr_sampler *sampler) {
    struct ga_pages pages = sampler->pages;
    if (sampler->store.objects.bytes != NULL)
        drain(sampler);
    ga_sample_store_free(&sampler->store);
    ga_clr_places_forget(&sampler->places);
    ga_clr_thread_table_free(&sampler->thread_table);
    ga_queue_free(&sampler->queue);
    for (size_t i = 0; i < GA_CLR_WAITING_CAPTURES; i++)
        forget_capture(&sampler->waiting[i]);
    ga_pages_free(&pages);
}
