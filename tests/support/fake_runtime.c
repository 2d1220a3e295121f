#include "support/fake_runtime.h"

#include <stdlib.h>

#define QUEUE_SIZE ((size_t)64 * 1024)
#define HEAP_START 0x100000

static struct ga_fake_runtime fake;

struct ga_fake_runtime *ga_fake_runtime_start(unsigned version) {
    fake = (struct ga_fake_runtime){
        .collections = {.registry = &fake.registry, .runtime = &fake.runtime},
        .probes = {.thread_table = &fake.thread_table,
                   .queue = &fake.queue,
                   .follow_chance = &fake.follow_chance,
                   .kinds = UINT32_MAX},
        .follow_chance = 1,
        .threshold = UINT64_MAX,
    };
    struct ga_settings settings = ga_settings_none();
    ga_clr_collections_start(&fake.collections, (struct ga_watch *)&fake, &settings);
    ga_clr_event_sampler_prepare(&fake.probes, version);
    if (!ga_queue_create(&fake.queue, QUEUE_SIZE))
        abort();
    return &fake;
}

void ga_fake_runtime_stop(void) {
    ga_clr_collections_stop(&fake.collections);
    ga_queue_free(&fake.queue);
}

void ga_fake_runtime_send(uint32_t id, const uint8_t *bytes, size_t length) {
    uint8_t *copy = length > 0 ? malloc(length) : NULL;
    if (copy != NULL)
        memcpy(copy, bytes, length);
    ga_clr_event_sampler_event(&fake.probes, id, copy, length);
    ga_clr_collections_event(&fake.collections, id, copy, length);
    free(copy);
}

void ga_fake_runtime_finish(void) {
    if (fake.monitors > 0)
        ga_clr_gc_state_add_roots(&fake.collections.gc_state, 1, &(uint64_t){HEAP_START},
                                  &(uint32_t){0}, &(uint32_t){0}, &(uint64_t){0});
    ga_clr_collections_finished(&fake.collections);
    fake.probes.collections++;
}

/* From here on, what it replaces. */

uint64_t ga_watch_time(const struct ga_watch *watch, uint64_t clock_us) {
    (void)watch;
    return clock_us;
}

bool ga_watch_may_fire(struct ga_watch *watch, const struct ga_collection *bounds) {
    (void)watch;
    return bounds->promoted_bytes > fake.threshold;
}

bool ga_watch_decide(struct ga_watch *watch, const struct ga_collection *collection) {
    return ga_watch_may_fire(watch, collection);
}

void ga_watch_capture(struct ga_watch *watch, const struct ga_collection *collection,
                      uint64_t started_us) {
    (void)watch;
    (void)collection;
    (void)started_us;
    fake.captures++;
}

void ga_watch_decline(struct ga_watch *watch, const struct ga_collection *collection,
                      const char *reason) {
    (void)watch;
    (void)collection;
    (void)reason;
    fake.declines++;
}

void ga_watch_record(struct ga_watch *watch, const struct ga_collection *collection) {
    (void)watch;
    fake.records++;
    fake.recorded = *collection;
}

void ga_watch_add_pause(struct ga_watch *watch, const struct ga_collection *collection,
                        const struct ga_pause_split *split) {
    (void)watch;
    (void)collection;
    (void)split;
}

void ga_watch_add_allocated(struct ga_watch *watch, uint64_t bytes) {
    (void)watch;
    fake.allocated_bytes += bytes;
}

bool ga_clr_mask_monitor_gc(struct ga_clr_mask *mask, bool on) {
    (void)mask;
    if (on && fake.refuses_roots)
        return false;
    fake.monitors += on ? 1 : -1;
    return true;
}

bool ga_clr_info_regions(struct ga_com *info, struct ga_pages *regions) {
    (void)info;
    struct ga_spool_region region = {.start = HEAP_START, .length = 4096};
    return ga_pages_append(regions, &region, sizeof region);
}

bool ga_clr_info_frozen_regions(struct ga_com *info, struct ga_pages *regions) {
    (void)info;
    (void)regions;
    return true;
}

ga_clr_thread ga_clr_info_current_thread(struct ga_com *info) {
    (void)info;
    return 0;
}

void ga_clr_info_walk_stack(struct ga_com *info, ga_clr_thread thread, ga_clr_frame_visitor *visit,
                            bool with_registers, void *argument) {
    (void)info;
    (void)thread;
    (void)with_registers;
    visit(0x1000, 0, 0, 0, NULL, argument);
}

uint64_t ga_clr_info_create_weak_handle(struct ga_com *info, uint64_t object) {
    (void)info;
    fake.followed = object;
    return ++fake.handles;
}

void ga_clr_info_destroy_handle(struct ga_com *info, uint64_t handle) {
    (void)info;
    (void)handle;
    fake.handles--;
}
