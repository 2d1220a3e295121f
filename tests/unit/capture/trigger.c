#include "capture/trigger/trigger.h"
#include "base/array.h"
#include "capture/history/summary.h"
#include "support/test.h"

#include <stdio.h>

#define KB ((uint64_t)1000)
#define MB (1000 * KB)
#define SECOND 1000000

struct run {
    struct ga_trigger trigger;
    struct ga_summary summary;
    uint64_t number;
    uint64_t step_us;
    size_t count;
    struct ga_collection fired[16]; /* each with its kind in `trigger` */
    char reason[320];               /* of the last */
};

static struct run start(char *const *variables) {
    struct ga_settings settings = ga_settings_none();
    struct ga_error error;
    assert_ok(ga_settings_read(&settings, variables, &error), error);
    return (struct run){.trigger = ga_trigger_create(&settings), .step_us = SECOND};
}

#define START(...) start((char *const[]){__VA_ARGS__, NULL})

/* The decision sees the pause so far, and the record the whole of it. */
static void collect_with_tail(struct run *run, struct ga_collection collection, uint64_t tail_us) {
    collection.number = collection.number ? collection.number : ++run->number;
    collection.time_us = collection.number * run->step_us;
    enum ga_trigger_kind kind = ga_trigger_decide(&run->trigger, &collection);
    if (kind != GA_TRIGGER_NONE) {
        require(run->count < GA_COUNT_OF(run->fired));
        ga_trigger_explain(&run->trigger, &collection, kind, run->reason, sizeof run->reason);
        collection.trigger = kind;
        run->fired[run->count++] = collection;
    }
    collection.pause_us += tail_us;
    ga_summary_add(&run->summary, &run->trigger.settings, &collection,
                   ga_trigger_is_eligible(&run->trigger, &collection));
    ga_trigger_record(&run->trigger, &collection, kind);
}

#define COLLECT(run, ...) collect_with_tail(run, (struct ga_collection){__VA_ARGS__}, 0)

static struct run replay(const char *name, uint64_t step_us) {
    struct run run = START(NULL);
    run.step_us = step_us;
    char line[512];
    snprintf(line, sizeof line, "%s/tests/series/%s.csv", getenv("srcdir") ? getenv("srcdir") : ".",
             name);
    FILE *file = fopen(line, "r");
    require(file != NULL && fgets(line, sizeof line, file) != NULL);
    while (fgets(line, sizeof line, file) != NULL) {
        struct ga_collection row = {0};
        uint64_t *columns[] = {&row.number,         &row.gen,        &row.background,
                               &row.promoted_bytes, &row.kept_bytes, &row.gen_bytes[0],
                               &row.gen_bytes[1],   &row.heap_bytes};
        char *at = line;
        for (size_t i = 0; i < GA_COUNT_OF(columns); i++, at++)
            *columns[i] = strtoull(at, &at, 10);
        collect_with_tail(&run, row, 0);
    }
    fclose(file);
    require(run.summary.eligible > 100);
    return run;
}

static void recorded_healthy_programs_never_fire(void **state) {
    (void)state;
    static const char *const names[] = {"static-dictionary-fixed", "dead-holder-fixed",
                                        "memory-cache-fixed", "web-audit-fixed"};
    for (size_t i = 0; i < GA_COUNT_OF(names); i++)
        assert_int_equal(replay(names[i], SECOND).count, 0);
}

static void the_demo_fires_at_its_first_leak_and_then_the_bar_is_higher(void **state) {
    (void)state;
    struct run run = replay("demo", SECOND);
    assert_int_equal(run.fired[0].trigger, GA_TRIGGER_SPIKE);
    assert_in_range(run.fired[0].kept_bytes, 1 * MB, 1100 * KB);
    assert_int_equal(run.fired[0].number, 66);
    assert_in_range(run.count, 1, 2);
    assert_contains(run.reason, "of new objects, where recent ones kept");
}

static void leaks_from_the_first_collection_fire(void **state) {
    (void)state;
    struct run run = replay("dead-holder", SECOND);
    assert_int_equal(run.count, 1);
    assert_int_equal(run.fired[0].trigger, GA_TRIGGER_STEADY);
    assert_contains(run.reason, "into the oldest generation");

    run = replay("static-dictionary", SECOND);
    assert_int_equal(run.fired[run.count - 1].trigger, GA_TRIGGER_GROWTH);
    assert_contains(run.reason, "the heap grew from");
}

static void bursts_leave_a_capture_for_the_slow_leak(void **state) {
    (void)state;
    for (uint64_t step_us = 1000; step_us <= SECOND; step_us *= 1000) {
        struct run run = replay("web-options-bursts", step_us);
        size_t first = 0;
        while (first < run.count && run.fired[first].trigger != GA_TRIGGER_GROWTH)
            first++;
        require(first < run.count);
        assert_in_range(run.fired[first].kept_bytes, 100 * KB, 500 * KB);
        assert_in_range(replay("web-options-fixed-bursts", step_us).count, 0, 1);
    }
}

static void start_up_and_work_in_flight_spend_nothing(void **state) {
    (void)state;
    struct run run = START(NULL);
    for (uint64_t i = 1; i <= 30; i++)
        COLLECT(&run, .gen = 1, .promoted_bytes = 9 * MB, .kept_bytes = 9 * MB,
                .heap_bytes = i * 9 * MB);
    for (uint64_t i = 0; i < 500; i++)
        COLLECT(&run, .promoted_bytes = i % 50 ? 0 : 20 * MB, .kept_bytes = KB,
                .heap_bytes = 290 * MB);
    assert_int_equal(run.count, 0);
}

static void ever_larger_spikes_cannot_take_the_last_capture(void **state) {
    (void)state;
    struct run run = START(NULL);
    for (uint64_t i = 1; i <= 400; i++)
        COLLECT(&run, .kept_bytes = i % 50 ? 0 : MB << i / 25, .heap_bytes = 10 * MB);
    assert_int_equal(run.count, 2);
    for (int i = 0; i < 40; i++)
        COLLECT(&run, .gen = 2, .heap_bytes = 40 * MB);
    assert_int_equal(run.count, 3);
    assert_int_equal(run.fired[2].trigger, GA_TRIGGER_GROWTH);
    assert_true(ga_trigger_is_spent(&run.trigger));
}

static void all_thresholds_must_be_exceeded(void **state) {
    (void)state;
    struct run run = START("GENAWARE_GEN=1", "GENAWARE_AFTER=1", "GENAWARE_BYTES=2MB",
                           "GENAWARE_KEPT=1MB", "GENAWARE_HEAP=5MB");
    const struct ga_collection over = {
        .gen = 1, .promoted_bytes = 2 * MB + 1, .kept_bytes = MB + 1, .heap_bytes = 5 * MB + 1};
    struct ga_collection series[] = {over, over, over, over, over, over, over, over};
    series[1].gen = 0;
    series[2].promoted_bytes--;
    series[3].kept_bytes--;
    series[4].heap_bytes--;
    series[5].background = 1;
    run.step_us = 60 * SECOND;
    for (size_t i = 0; i < GA_COUNT_OF(series); i++)
        collect_with_tail(&run, series[i], 0);
    assert_int_equal(run.count, 1);
    assert_int_equal(run.fired[0].number, 7);
}

static void captures_keep_their_count_and_distance(void **state) {
    (void)state;
    struct run run = START("GENAWARE_BYTES=0", "GENAWARE_COUNT=3", "GENAWARE_EVERY=4s");
    for (int i = 0; i < 50; i++)
        COLLECT(&run, .promoted_bytes = 1);
    assert_int_equal(run.count, 3);
    assert_int_equal(run.fired[1].number, 5);
    assert_int_equal(run.fired[2].number, 9);
}

static void a_pause_that_ran_long_too_late_takes_the_next_of_its_generation(void **state) {
    (void)state;
    struct run run = START("GENAWARE_PAUSE=10ms", "GENAWARE_COUNT=5", "GENAWARE_EVERY=0");
    collect_with_tail(&run, (struct ga_collection){.gen = 1, .pause_us = 4000}, 8000);
    COLLECT(&run, .gen = 0, .pause_us = 100);
    COLLECT(&run, .gen = 1, .pause_us = 100);
    assert_contains(run.reason, "an earlier collection of this generation ran long");
    COLLECT(&run, .gen = 1, .pause_us = 100);
    COLLECT(&run, .gen = 0, .pause_us = 10001);
    assert_int_equal(run.count, 2);
    assert_int_equal(run.fired[0].number, 3);
    assert_int_equal(run.fired[1].number, 5);
}

static void play_random(struct run *run, struct ga_random random) {
    for (uint32_t left = 1 + ga_random_below(&random, 60); left > 0; left--) {
        uint64_t promoted = 1 + (ga_random_next(&random) >> (34 + ga_random_below(&random, 28)));
        uint64_t gen = ga_random_below(&random, 3);
        uint64_t kept = ga_random_below(&random, (uint32_t)promoted);
        uint64_t pause = 1 + ga_random_below(&random, 90000);
        COLLECT(run, .gen = gen, .promoted_bytes = promoted, .kept_bytes = kept, .pause_us = pause,
                .heap_bytes = promoted + 500 * KB);
    }
}

/* Takes the variables out of the message, and plays the same series again with them. */
static void the_suggested_thresholds_do_fire(void **state) {
    (void)state;
    static char *const tries[][4] = {{"GENAWARE_BYTES=9GB"},
                                     {"GENAWARE_KEPT=9GB", "GENAWARE_PAUSE=1ms"},
                                     {"GENAWARE_HEAP=9GB", "GENAWARE_GEN=1", "GENAWARE_AFTER=20"},
                                     {"GENAWARE_PAUSE=9s", "GENAWARE_BYTES=1KB"}};
    struct ga_random random = ga_random_seed(7);
    for (int round = 0; round < 400; round++) {
        struct ga_random series = {ga_random_next(&random)};
        struct run missed = start(tries[round % GA_COUNT_OF(tries)]);
        play_random(&missed, series);
        assert_int_equal(missed.count, 0);
        struct ga_text text = {0};
        ga_summary_describe(&missed.summary, &missed.trigger.settings, GA_WORDING_VARIABLES, &text);
        assert_contains(ga_text_string(&text), "would have fired");

        char *variables[8] = {0};
        size_t count = 0;
        for (size_t i = 0; i < 3 && !strstr(text.bytes.items, "alone"); i++) {
            char *kept = tries[round % GA_COUNT_OF(tries)][i];
            if (kept != NULL && (strstr(kept, "_GEN") || strstr(kept, "_AFTER")))
                variables[count++] = kept;
        }
        for (char *word = strtok(text.bytes.items, " "); word != NULL; word = strtok(NULL, " ")) {
            if (ga_starts_with(word, GA_SETTING_PREFIX))
                variables[count++] = word;
        }
        struct run again = start(variables);
        play_random(&again, series);
        assert_int_equal(again.count, 1);
        ga_text_free(&text);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(recorded_healthy_programs_never_fire),
        cmocka_unit_test(the_demo_fires_at_its_first_leak_and_then_the_bar_is_higher),
        cmocka_unit_test(leaks_from_the_first_collection_fire),
        cmocka_unit_test(bursts_leave_a_capture_for_the_slow_leak),
        cmocka_unit_test(start_up_and_work_in_flight_spend_nothing),
        cmocka_unit_test(ever_larger_spikes_cannot_take_the_last_capture),
        cmocka_unit_test(all_thresholds_must_be_exceeded),
        cmocka_unit_test(captures_keep_their_count_and_distance),
        cmocka_unit_test(a_pause_that_ran_long_too_late_takes_the_next_of_its_generation),
        cmocka_unit_test(the_suggested_thresholds_do_fire),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
