#include "support/fake_runtime.h"
#include "support/runtime_events.h"
#include "support/test.h"

#include <math.h>

enum {
    STACKS = 0,
    HANDLES = 2,
    OLDER = 3,
    COUNTED_TWICE = 5
};

static int start(void **state) {
    *state = ga_fake_runtime_start(10);
    return 0;
}

static int start_with_ticks(void **state) {
    *state = ga_fake_runtime_start(8);
    return 0;
}

static int stop(void **state) {
    ga_fake_runtime_stop();
    return ((struct ga_fake_runtime *)*state)->monitors;
}

static void deliver(struct ga_event event) {
    ga_fake_runtime_send(event.id, event.bytes, event.length);
}

static void deliver_twice(struct ga_event event) {
    deliver(event);
    deliver(event);
}

/* At every length that lacks some of the first `needed` bytes. */
static void deliver_cut(struct ga_event event, size_t needed) {
    for (size_t length = 0; length < needed; length++)
        ga_fake_runtime_send(event.id, event.bytes, length);
}

/* Up to the end of marking, on one heap. */
static void begin(struct ga_fake_runtime *fake, uint32_t number, uint32_t gen, uint64_t marked) {
    ga_clr_collections_suspending(&fake->collections, true);
    deliver(ga_event_start(number, gen, false));
    deliver(ga_event_mark(0, OLDER, marked));
}

static void report_sizes(uint64_t survivors) {
    deliver(ga_event_global_history(1));
    deliver(ga_event_heap_history(0, survivors));
}

static void end(struct ga_fake_runtime *fake, uint32_t number) {
    ga_fake_runtime_finish();
    deliver(ga_event_end(number));
    ga_clr_collections_resuming(&fake->collections);
}

static void the_figures_of_all_heaps_add_up_and_repeats_do_not(void **state) {
    struct ga_fake_runtime *fake = *state;
    ga_clr_collections_suspending(&fake->collections, true);
    deliver_twice(ga_event_start(7, 1, false));
    for (uint32_t heap = 0; heap < 2; heap++) {
        deliver_twice(ga_event_mark(heap, STACKS, 1));
        deliver_twice(ga_event_mark(heap, HANDLES, 20));
        deliver_twice(ga_event_mark(heap, OLDER, 300));
        deliver_twice(ga_event_mark(heap, COUNTED_TWICE, 4000));
    }
    deliver_twice(ga_event_global_history(2));
    deliver_twice(ga_event_heap_history(1, 400));
    deliver_twice(ga_event_heap_history(0, 40));
    deliver_twice(ga_event_end(7));
    const struct ga_collection *seen = &fake->recorded;
    assert_int_equal(fake->records, 1);
    assert_int_equal(seen->number, 7);
    assert_int_equal(seen->gen, 1);
    assert_int_equal(seen->reason, 4);
    assert_int_equal(seen->kept_bytes, 640);
    assert_int_equal(seen->promoted_bytes, 880);
    assert_memory_equal(seen->gen_bytes, ((uint64_t[]){200, 400, 600}), sizeof seen->gen_bytes);
    assert_int_equal(seen->large_bytes, 800);
    assert_int_equal(seen->pinned_bytes, 1000);
    assert_int_equal(seen->heap_bytes, 3000);
    assert_int_equal(fake->allocated_bytes, 30000);
}

static void a_full_collection_keeps_what_it_promotes_beyond_stacks(void **state) {
    struct ga_fake_runtime *fake = *state;
    begin(fake, 1, 2, 1000000);
    deliver(ga_event_mark(0, STACKS, 150));
    report_sizes(400);
    end(fake, 1);
    assert_int_equal(fake->recorded.promoted_bytes, 800);
    assert_int_equal(fake->recorded.kept_bytes, 650);
}

static void roots_are_asked_for_only_while_a_capture_may_follow(void **state) {
    struct ga_fake_runtime *fake = *state;
    static const struct {
        uint64_t bytes;
        int after_marks;
        int after_sizes;
    } cases[] = {{700, 0, 0}, {900, 1, 0}, {1001, 1, 1}};
    fake->threshold = 1000;
    for (uint32_t i = 0; i < GA_COUNT_OF(cases); i++) {
        begin(fake, i, 0, cases[i].bytes);
        assert_int_equal(fake->monitors, cases[i].after_marks);
        report_sizes(cases[i].bytes);
        assert_int_equal(fake->monitors, cases[i].after_sizes);
        end(fake, i);
        assert_int_equal(fake->monitors, 0);
        assert_int_equal(fake->captures, cases[i].after_sizes);
    }
    fake->refuses_roots = true;
    begin(fake, 4, 0, 2000);
    report_sizes(2000);
    end(fake, 4);
    assert_int_equal(fake->captures, 1);
    assert_int_equal(fake->declines, 1);
}

static void a_background_collection_is_recorded_and_never_captured(void **state) {
    struct ga_fake_runtime *fake = *state;
    fake->threshold = 1000;
    ga_clr_collections_suspending(&fake->collections, true);
    deliver(ga_event_start(1, 2, true));
    begin(fake, 2, 0, 8);
    report_sizes(8);
    end(fake, 2);
    assert_int_equal(fake->recorded.number, 2);
    deliver(ga_event_mark(0, OLDER, 5000));
    report_sizes(5000);
    end(fake, 1);
    assert_int_equal(fake->recorded.number, 1);
    assert_int_equal(fake->recorded.background, 1);
    assert_int_equal(fake->recorded.promoted_bytes, 0);
    assert_int_equal(fake->recorded.heap_bytes, 1500);
    assert_int_equal(fake->captures, 0);
}

static void nothing_is_captured_once_the_application_runs_again(void **state) {
    struct ga_fake_runtime *fake = *state;
    fake->threshold = 1000;
    begin(fake, 1, 0, 2000);
    report_sizes(2000);
    ga_clr_collections_resuming(&fake->collections);
    assert_int_equal(fake->monitors, 0);
    deliver(ga_event_mark(0, HANDLES, 2000));
    assert_int_equal(fake->monitors, 0);
    end(fake, 1);
    assert_int_equal(fake->captures, 0);
}

static void events_of_a_collection_that_are_cut_short_change_nothing(void **state) {
    struct ga_fake_runtime *fake = *state;
    begin(fake, 0, 0, 300);
    deliver_cut(ga_event_start(9, 1, false), 16);
    deliver_cut(ga_event_mark(0, HANDLES, 20), 18);
    deliver(ga_event_mark(0, HANDLES, 20));
    deliver(ga_event_global_history(1));
    deliver_cut(ga_event_global_history(1), 12);
    deliver_cut(ga_event_heap_history(0, 400), ga_event_heap_history(0, 400).length);
    deliver(ga_event_heap_history(0, 400));
    deliver_cut(ga_event_end(0), 4);
    assert_int_equal(fake->records, 0);
    end(fake, 0);
    assert_int_equal(fake->recorded.kept_bytes, 320);
    assert_int_equal(fake->recorded.promoted_bytes, 400);
    assert_int_equal(fake->recorded.heap_bytes, 1500);
}

static const struct ga_sample *only_sample(struct ga_fake_runtime *fake) {
    struct ga_batch batch = ga_queue_take(&fake->queue);
    const struct ga_sample *sample = (const void *)batch.bytes;
    require(batch.length > 0);
    assert_int_equal(batch.length, ga_sample_size(sample));
    return sample;
}

static void a_random_sample_counts_for_one_over_its_chance(void **state) {
    struct ga_fake_runtime *fake = *state;
    deliver(ga_event_tick(0x7000, 64, 100000));
    deliver_twice(ga_event_allocation(0x8000, 102400));
    const struct ga_sample *sample = only_sample(fake);
    assert_float_equal(sample->count, 1 / (1 - exp(-1)), 1e-4);
    assert_float_equal(sample->value, 102400 * sample->count, 1);
    assert_int_equal(fake->followed, 0x8000);
}

static void a_tick_counts_for_all_since_the_last(void **state) {
    struct ga_fake_runtime *fake = *state;
    deliver(ga_event_allocation(0x7000, 64));
    deliver_twice(ga_event_tick(0x9000, 100, 110000));
    const struct ga_sample *sample = only_sample(fake);
    assert_float_equal(sample->value, 110000, 0);
    assert_float_equal(sample->count, 1100, 0);
    assert_int_equal(fake->followed, 0x9000);
}

/* A handle to what is no object would crash the next collection. */
static void an_object_is_followed_only_at_its_true_address(void **state) {
    struct ga_fake_runtime *fake = *state;
    struct ga_event event = fake->probes.alloc_method == GA_ALLOC_TICKS
                                ? ga_event_tick(0xA000, 64, 100000)
                                : ga_event_allocation(0xB000, 64);
    deliver_cut(event, event.length - (event.id == GA_EVENT_TICK ? 0 : 8));
    assert_int_equal(fake->handles, 0);

    /* A later version of an event has more fields at its end. */
    memset(event.bytes + event.length, 0x78, 16);
    event.length += 16;
    deliver(event);
    assert_int_equal(fake->handles, 1);
    assert_int_equal(fake->followed, event.id == GA_EVENT_TICK ? 0xA000 : 0xB000);
}

static void a_sample_that_does_not_fit_gives_its_handle_back(void **state) {
    struct ga_fake_runtime *fake = *state;
    for (uint64_t i = 1; i <= 1000; i++)
        deliver(ga_event_allocation(64 * i, 64));
    uint64_t lost = ga_queue_take(&fake->queue).lost[GA_SAMPLE_ALLOC].samples;
    require(lost > 0);
    assert_int_equal(fake->handles + lost, 1000);
}

static void a_wait_has_its_length_and_its_owner(void **state) {
    struct ga_fake_runtime *fake = *state;
    const double impossible[] = {0, -1, NAN, INFINITY, 1e300};
    for (size_t i = 0; i < GA_COUNT_OF(impossible); i++) {
        deliver(ga_event_wait_start(42));
        deliver(ga_event_wait_end(impossible[i]));
    }
    deliver_twice(ga_event_wait_start(42));
    deliver_cut(ga_event_wait_end(1500), 11);
    deliver_twice(ga_event_wait_end(1500));
    const struct ga_sample *sample = only_sample(fake);
    assert_float_equal(sample->value, 1500, 0);
    assert_string_equal(sample->note_or_detail, "thread 42");
}

#define TEST(name, setup) cmocka_unit_test_setup_teardown(name, setup, stop)

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(the_figures_of_all_heaps_add_up_and_repeats_do_not, start),
        TEST(a_full_collection_keeps_what_it_promotes_beyond_stacks, start),
        TEST(roots_are_asked_for_only_while_a_capture_may_follow, start),
        TEST(a_background_collection_is_recorded_and_never_captured, start),
        TEST(nothing_is_captured_once_the_application_runs_again, start),
        TEST(events_of_a_collection_that_are_cut_short_change_nothing, start),
        TEST(a_random_sample_counts_for_one_over_its_chance, start),
        TEST(a_tick_counts_for_all_since_the_last, start_with_ticks),
        TEST(an_object_is_followed_only_at_its_true_address, start),
        TEST(an_object_is_followed_only_at_its_true_address, start_with_ticks),
        TEST(a_sample_that_does_not_fit_gives_its_handle_back, start),
        TEST(a_wait_has_its_length_and_its_owner, start),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
