/* An input is a byte that chooses the runtime, and then steps: an event's id or one of the
 * callbacks below, and a length, in two bytes each, and a payload of that length. */
#include "base/reader.h"
#include "fuzz/fuzz.h"
#include "support/fake_runtime.h"
#include "support/runtime_events.h"

enum {
    SUSPEND = 3,
    SUSPEND_FOR_SAMPLES,
    FINISH,
    RESUME
};

#define THRESHOLD 1000

void ga_fuzz_make_seeds(void) {
    const struct ga_event steps[] = {
        ga_event_tick(0x8000, 64, 100000),
        ga_event_allocation(0x9000, 64),
        ga_event_wait_start(42),
        ga_event_wait_end(1500),
        {.id = SUSPEND},
        ga_event_start(1, 2, true),
        ga_event_start(2, 1, false),
        ga_event_mark(0, 3, 2000),
        ga_event_global_history(2),
        ga_event_heap_history(0, 2000),
        ga_event_heap_history(1, 8),
        {.id = FINISH},
        ga_event_end(2),
        {.id = RESUME},
        ga_event_global_history(1),
        ga_event_heap_history(0, 8),
        {.id = FINISH},
        ga_event_end(1),
    };
    uint8_t seed[sizeof steps];
    size_t length = 1;
    for (size_t i = 0; i < GA_COUNT_OF(steps); i++) {
        memcpy(seed + length, (uint16_t[]){(uint16_t)steps[i].id, (uint16_t)steps[i].length}, 4);
        memcpy(seed + length + 4, steps[i].bytes, steps[i].length);
        length += 4 + steps[i].length;
    }
    for (seed[0] = 0; seed[0] < 4; seed[0]++)
        ga_fuzz_add_seed(seed, length);
}

static void check_samples(struct ga_fake_runtime *fake) {
    struct ga_batch batch = ga_queue_take(&fake->queue);
    const struct ga_sample *sample = (const void *)batch.bytes;
    if (batch.length == 0)
        return;
    ga_fuzz_require(sample->value >= 0 && sample->value < 1e30 && sample->count < 1e30,
                    "a sample's weight would spoil every sum");
    ga_fuzz_require(sample->handle == 0 || (fake->followed != 0 && fake->followed % 8 == 0),
                    "a handle was made for what cannot be an object");
}

void ga_fuzz_try(const uint8_t *bytes, size_t length) {
    struct ga_fake_runtime *fake = ga_fake_runtime_start(bytes[0] & 1 ? 8 : 10);
    struct ga_reader input = ga_reader_over(bytes + 1, length - 1);
    bool is_collecting = false;
    fake->threshold = THRESHOLD;
    fake->refuses_roots = bytes[0] & 2;
    for (;;) {
        uint32_t id = (uint32_t)ga_reader_fixed(&input, 2);
        uint64_t size = ga_reader_fixed(&input, 2);
        const uint8_t *payload = ga_reader_bytes(&input, size);
        unsigned captures = fake->captures;
        if (input.problem != NULL)
            break;
        /* A suspension ends before the next begins. */
        if (id == SUSPEND || id == SUSPEND_FOR_SAMPLES || id == RESUME) {
            ga_clr_collections_resuming(&fake->collections);
            is_collecting = id == SUSPEND;
        }
        if (id == SUSPEND || id == SUSPEND_FOR_SAMPLES)
            ga_clr_collections_suspending(&fake->collections, is_collecting);
        else if (id == FINISH)
            ga_fake_runtime_finish();
        else
            ga_fake_runtime_send(id, payload, size);
        ga_fuzz_require(fake->monitors == 0 || (fake->monitors == 1 && is_collecting),
                        "MONITOR_GC is on outside a collection");
        ga_fuzz_require(fake->captures == captures || is_collecting,
                        "a capture was made while the application ran");
        ga_fuzz_require(fake->recorded.gen <= GA_GEN_OLDEST, "there is no such generation");
        check_samples(fake);
    }
    ga_fake_runtime_stop();
    ga_fuzz_require(fake->monitors == 0, "MONITOR_GC was left on");
}
