#include "clr/profiler/collections.h"

#include "base/clock.h"
#include "base/numbers.h"
#include "base/reader.h"
#include "clr/sampler/sampler.h"

enum {
    GC_START = 1,
    GC_END = 2,
    HEAP_STATS = 4,
    MARK = 202,
    PER_HEAP_HISTORY = 204,
    GLOBAL_HISTORY = 205
};
enum {
    TYPE_BACKGROUND = 1,
    REASON_INDUCED = 1,
    FROM_HANDLES = 2,
    FROM_OLDER = 3
};

/* Bytes marked from the finalizer queue, handles, older generations and their overflow, and from
 * dependent handles. Kind 0 is stacks; kind 5 repeats bytes of the others. */
#define KEPT_KINDS (1U << 1 | 1U << 2 | 1U << 3 | 1U << 4 | 1U << 6 | 1U << 7)
#define FIGURES 10 /* of each generation, in a heap's history */
#define HISTORY_KIND 15
#define MARKED_KINDS (KEPT_KINDS | 1U << 0 | 1U << 8 | 1U << 9)

static uint64_t sum_of_regions(struct ga_com *info) {
    struct ga_pages list = {0};
    uint64_t total = ga_clr_info_regions(info, &list) ? 0 : GA_UNKNOWN - 1;
    const struct ga_spool_region *regions = list.bytes;
    for (size_t i = 0; total != GA_UNKNOWN - 1 && i < GA_PAGES_COUNT(&list, *regions); i++)
        total += regions[i].length;
    ga_pages_free(&list);
    return total;
}

static void on_start(struct ga_clr_collections *collections, struct ga_reader *event) {
    struct ga_collection collection = {
        .time_us = ga_watch_time(collections->watch, collections->stopped_us)};
    collection.number = ga_reader_fixed(event, 4);
    collection.gen = ga_reader_fixed(event, 4);
    collection.reason = ga_reader_fixed(event, 4);
    collection.background = ga_reader_fixed(event, 4) == TYPE_BACKGROUND;
    /* After an attach, the first collection may have begun before the hook was listening. */
    if (event->problem != NULL || collection.gen > GA_GEN_OLDEST || !collections->stopped_for_gc)
        return;
    struct ga_clr_progress *progress =
        collection.background ? &collections->background : &collections->blocking;
    *progress = (struct ga_clr_progress){.collection = collection, .active = true};
    if (collection.background)
        return;
    progress->timings.suspension = ga_clock_us() - collections->stopped_us;
    collections->capture_us = 0;
    collections->heap_bound = collections->needs_heap_bound ? sum_of_regions(collections->info) : 0;
    progress->phase_us = ga_clock_us();
}

static struct ga_collection so_far(const struct ga_clr_collections *collections) {
    struct ga_collection collection = collections->blocking.collection;
    collection.pause_us = ga_clock_us() - collections->stopped_us - collections->capture_us;
    return collection;
}

static void disarm(struct ga_clr_collections *collections) {
    if (collections->stage == GA_CLR_WAITING)
        return;
    ga_clr_mask_monitor_gc(collections->mask, false);
    ga_clr_gc_state_free(&collections->gc_state);
    collections->stage = GA_CLR_WAITING;
}

/* Every profiler gets the events of every profiler's session, so each may come several times in a
 * row. A kind that comes again later is no repeat: dependent handles are marked twice. */
static bool is_repeat(struct ga_clr_progress *progress, uint64_t heap, uint64_t kind,
                      uint64_t bytes) {
    uint32_t event = (uint32_t)(bytes << 5 | (kind + 1));
    uint32_t *last = &progress->last_event[heap % GA_CLR_HEAPS_MAX];
    bool repeats = *last == event;
    *last = event;
    return repeats;
}

static void end_phase(struct ga_clr_progress *progress, uint64_t kind, uint64_t bytes) {
    struct ga_clr_timings *timings = &progress->timings;
    uint64_t now_us = ga_clock_us();
    if (kind == FROM_OLDER || kind == FROM_HANDLES) {
        *(kind == FROM_OLDER ? &timings->older : &timings->handles) += now_us - progress->phase_us;
        *(kind == FROM_OLDER ? &timings->older_bytes : &timings->handles_bytes) += bytes;
    }
    progress->phase_us = now_us;
}

static void on_mark(struct ga_clr_collections *collections, struct ga_reader *event) {
    struct ga_clr_progress *progress = &collections->blocking;
    uint64_t heap = ga_reader_fixed(event, 4);
    ga_reader_bytes(event, 2);
    uint64_t kind = ga_reader_fixed(event, 4);
    uint64_t bytes = ga_reader_fixed(event, 8);
    if (event->problem != NULL || !progress->active || kind >= HISTORY_KIND ||
        is_repeat(progress, heap, kind, bytes))
        return;
    if (heap == 0)
        end_phase(progress, kind, bytes);
    progress->marked_bytes += MARKED_KINDS >> kind & 1 ? bytes : 0;
    progress->collection.kept_bytes += KEPT_KINDS >> kind & 1 ? bytes : 0;
    if (collections->stage != GA_CLR_WAITING || !collections->stopped_for_gc)
        return;

    /* Marking leaves out the padding of objects, which is at most 7 bytes in 25. */
    struct ga_collection bounds = so_far(collections);
    bounds.promoted_bytes = progress->marked_bytes + progress->marked_bytes / 3;
    bounds.heap_bytes = collections->heap_bound;
    if (!ga_watch_may_fire(collections->watch, &bounds))
        return;
    if (ga_clr_mask_monitor_gc(collections->mask, true)) {
        collections->stage = GA_CLR_ARMED;
        collections->gc_state.incomplete =
            !ga_clr_info_regions(collections->info, &collections->gc_state.regions_before);
        collections->gc_state.wants_weak_roots = collections->sampler != NULL;
        progress->phase_us = ga_clock_us();
    } else {
        ga_watch_decline(collections->watch, &bounds,
                         "the runtime will not report roots, as when another profiler gets them");
    }
}

static struct ga_clr_progress *current(struct ga_clr_collections *collections) {
    return collections->blocking.active ? &collections->blocking : &collections->background;
}

static void on_global_history(struct ga_clr_collections *collections, struct ga_reader *event) {
    ga_reader_bytes(event, 8);
    uint32_t heaps = (uint32_t)ga_reader_fixed(event, 4);
    if (event->problem == NULL)
        current(collections)->heaps_left = heaps;

    /* A collection that compacts has the most phases. One that sweeps has no relocation. */
    enum {
        SHORT_WEAK = 2,
        LONG_WEAK = 4,
        RELOCATION = 6,
        PHASES = 8
    };
    uint64_t times[PHASES] = {0};
    ga_reader_bytes(event, 34);
    uint64_t count = ga_reader_fixed(event, 4);
    for (uint64_t i = 0; i < count && i < PHASES; i++)
        times[i] = ga_reader_fixed(event, 4);
    struct ga_clr_timings *timings = &current(collections)->timings;
    timings->short_weak = times[SHORT_WEAK];
    timings->long_weak = times[LONG_WEAK];
    timings->relocation = count == PHASES ? times[RELOCATION] : 0;
}

static void on_heap_stats(struct ga_clr_collections *collections, struct ga_reader *event) {
    ga_reader_bytes(event, 84);
    collections->sync_blocks = ga_reader_fixed(event, 4);
}

static void record(struct ga_clr_collections *collections, const struct ga_clr_progress *progress,
                   const struct ga_collection *collection) {
    struct ga_pause_split split =
        ga_clr_timings_split(&progress->timings, collection, collections->sync_blocks);
    if (!collections->forces || collection->gen < GA_GEN_OLDEST ||
        collection->reason != REASON_INDUCED)
        ga_watch_add_pause(collections->watch, collection, &split);
    ga_watch_record(collections->watch, collection);
}

static void add_generations(struct ga_clr_progress *progress, uint64_t count,
                            struct ga_reader *event) {
    struct ga_collection *collection = &progress->collection;
    enum {
        SIZE_BEFORE,
        FREE_LIST_BEFORE,
        FREE_OBJECTS_BEFORE,
        SIZE_AFTER,
        FREE_LIST_AFTER,
        FREE_OBJECTS_AFTER,
        PINNED_SURVIVORS = 7,
        OTHER_SURVIVORS
    };
    uint64_t *sizes[] = {&collection->gen_bytes[0], &collection->gen_bytes[1],
                         &collection->gen_bytes[2], &collection->large_bytes,
                         &collection->pinned_bytes};
    for (uint64_t gen = 0; gen < count && gen < sizeof sizes / sizeof sizes[0]; gen++) {
        uint64_t figures[FIGURES];
        for (size_t i = 0; i < FIGURES; i++)
            figures[i] = ga_reader_fixed(event, 8);
        progress->bytes_before += ga_excess(figures[SIZE_BEFORE], figures[FREE_LIST_BEFORE] +
                                                                      figures[FREE_OBJECTS_BEFORE]);
        uint64_t objects =
            ga_excess(figures[SIZE_AFTER], figures[FREE_LIST_AFTER] + figures[FREE_OBJECTS_AFTER]);
        *sizes[gen] += objects;
        collection->heap_bytes += objects;
        /* What stays in the oldest generation is not promoted. */
        if (gen < GA_GEN_OLDEST && gen <= collection->gen && !collection->background)
            collection->promoted_bytes += figures[PINNED_SURVIVORS] + figures[OTHER_SURVIVORS];
    }
}

static void on_heap_history(struct ga_clr_collections *collections, struct ga_reader *event) {
    struct ga_clr_progress *progress = current(collections);
    ga_reader_bytes(event, 70);
    uint64_t heap = ga_reader_fixed(event, 4);
    ga_reader_bytes(event, 8);
    uint64_t count = ga_reader_fixed(event, 4);
    if (event->problem != NULL || ga_reader_left(event) < count * FIGURES * 8)
        return;
    if (!progress->active || progress->heaps_left == 0 ||
        is_repeat(progress, heap, HISTORY_KIND, 0))
        return;
    add_generations(progress, count, event);
    if (--progress->heaps_left > 0 || progress != &collections->blocking)
        return;

    /* A full collection's marks include the old objects, so there kept bytes are those promoted
     * that stacks cannot account for. */
    struct ga_collection *figures = &progress->collection;
    uint64_t from_stacks = progress->marked_bytes - figures->kept_bytes;
    if (figures->gen == GA_GEN_OLDEST)
        figures->kept_bytes = ga_excess(figures->promoted_bytes, from_stacks);
    ga_watch_add_allocated(collections->watch,
                           ga_excess(progress->bytes_before, collections->heap_after));
    collections->heap_after = figures->heap_bytes;

    struct ga_collection collection = so_far(collections);
    if (collections->stage == GA_CLR_ARMED && ga_watch_decide(collections->watch, &collection)) {
        collections->stage = GA_CLR_CAPTURING;
        collections->decided_us = collections->stopped_us + collection.pause_us;
    } else {
        disarm(collections);
    }
}

static void on_end(struct ga_clr_collections *collections, struct ga_reader *event) {
    uint64_t number = ga_reader_fixed(event, 4);
    if (event->problem != NULL)
        return;
    if (collections->blocking.active && number == collections->blocking.collection.number) {
        struct ga_collection collection = so_far(collections);
        disarm(collections);
        collections->blocking.active = false;
        collections->stopped_us += collection.pause_us + collections->capture_us;
        record(collections, &collections->blocking, &collection);
    } else if (collections->background.active &&
               number == collections->background.collection.number) {
        struct ga_collection *ended = &collections->background.collection;
        collections->background.active = false;
        /* The server collector may send no sizes for it. */
        if (ended->heap_bytes == 0)
            ended->heap_bytes = ended->gen_bytes[0] = ended->gen_bytes[1] = ended->gen_bytes[2] =
                ended->large_bytes = ended->pinned_bytes = GA_UNKNOWN;
        record(collections, &collections->background, ended);
    }
}

void ga_clr_collections_event(struct ga_clr_collections *collections, uint32_t id,
                              const uint8_t *data, size_t length) {
    void (*handler)(struct ga_clr_collections *, struct ga_reader *);
    switch (id) {
    case GC_START:
        handler = on_start;
        break;
    case MARK:
        handler = on_mark;
        break;
    case GLOBAL_HISTORY:
        handler = on_global_history;
        break;
    case PER_HEAP_HISTORY:
        handler = on_heap_history;
        break;
    case HEAP_STATS:
        handler = on_heap_stats;
        break;
    case GC_END:
        handler = on_end;
        break;
    default:
        return;
    }
    struct ga_reader event = ga_reader_over(data, length);
    handler(collections, &event);
}

static void capture(struct ga_clr_collections *collections) {
    struct ga_clr_gc_state *gc_state = &collections->gc_state;
    struct ga_collection collection = collections->blocking.collection;
    collection.pause_us = collections->decided_us - collections->stopped_us;
    struct ga_com *info = collections->info;
    if (ga_clr_info_regions(info, &gc_state->regions) &&
        ga_clr_info_frozen_regions(info, &gc_state->regions) && gc_state->regions.length > 0)
        ga_clr_gc_state_order_regions(gc_state);
    else
        gc_state->incomplete = true;
    gc_state->thread = ga_clr_info_current_thread(info);
    if (gc_state->thread != 0)
        ga_clr_info_current_frames(info, &gc_state->frames);
    if (gc_state->roots.length == 0 && !gc_state->incomplete) {
        ga_watch_decline(collections->watch, &collection, "the runtime reported no roots");
    } else if (collections->background.active && collections->background.saw_unload) {
        /* Until they are swept, dead objects point to classes that may be freed without notice. */
        ga_watch_decline(collections->watch, &collection,
                         "a background collection had yet to sweep an unloaded assembly's objects");
    } else if (gc_state->incomplete) {
        ga_watch_decline(collections->watch, &collection,
                         "there was no memory to list its roots and survivors");
    } else {
        collections->runtime->gc_mode = gc_state->thread != 0 ? "workstation" : "server";
        if (collections->sampler != NULL)
            ga_clr_sampler_note_capture(collections->sampler, collection.number, gc_state);
        pthread_mutex_lock(&collections->registry->lock);
        ga_watch_capture(collections->watch, &collection, collections->decided_us);
        pthread_mutex_unlock(&collections->registry->lock);
    }
    disarm(collections);
    collections->capture_us = ga_clock_us() - collections->decided_us;
}

void ga_clr_collections_finished(struct ga_clr_collections *collections) {
    if (collections->stage == GA_CLR_CAPTURING)
        capture(collections);
}

void ga_clr_collections_suspending(struct ga_clr_collections *collections, bool for_gc) {
    collections->stopped_us = ga_clock_us();
    collections->stopped_for_gc = for_gc;
}

void ga_clr_collections_resuming(struct ga_clr_collections *collections) {
    /* In case the collection's end was not reported. */
    disarm(collections);
    if (collections->stopped_for_gc && collections->background.active)
        collections->background.collection.pause_us += ga_clock_us() - collections->stopped_us;
    collections->stopped_for_gc = false;
}

void ga_clr_collections_start(struct ga_clr_collections *collections, struct ga_watch *watch,
                              const struct ga_settings *settings) {
    pthread_mutex_lock(&collections->lock);
    collections->forces = settings->collect || settings->attached;
    collections->needs_heap_bound = settings->heap != GA_UNKNOWN;
    collections->heap_after = settings->attached ? GA_UNKNOWN : 0;
    collections->stopped_for_gc = false;
    collections->blocking.active = false;
    collections->background.active = false;
    collections->watch = watch;
    pthread_mutex_unlock(&collections->lock);
}

void ga_clr_collections_stop(struct ga_clr_collections *collections) {
    pthread_mutex_lock(&collections->lock);
    disarm(collections);
    collections->watch = NULL;
    pthread_mutex_unlock(&collections->lock);
}
