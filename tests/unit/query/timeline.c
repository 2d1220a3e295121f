/* `timeline`, on histories that are made up. */
#include "query/series/timeline.h"
#include "base/files.h"
#include "capture/trigger/trigger.h"
#include "spool/history.h"
#include "support/session.h"

#include <unistd.h>

#define KB UINT64_C(1000)
#define MB UINT64_C(1000000)
#define COUNT 200

struct series {
    struct ga_collection at[COUNT + 1]; /* by number */
};

/* Ten a second, in a heap that stays as it is. Each promotes some work in flight. */
static struct series calm(void) {
    struct series series = {0};
    for (uint64_t number = 1; number <= COUNT; number++) {
        series.at[number] = (struct ga_collection){.number = number,
                                                   .time_us = number * 100000,
                                                   .pause_us = 500,
                                                   .promoted_bytes = number % 9 * 100 * KB + 200,
                                                   .kept_bytes = 200,
                                                   .heap_bytes = 5 * MB,
                                                   .gen_bytes = {0, 3 * MB, 2 * MB},
                                                   .rss_bytes = 50 * MB,
                                                   .assemblies = 12};
    }
    return series;
}

static void keep(struct ga_collection *collection, uint64_t gen, uint64_t bytes) {
    collection->gen = gen;
    collection->kept_bytes = bytes;
    collection->promoted_bytes += bytes;
}

static void save_rows(const struct ga_collection *rows, size_t count, struct ga_summary summary) {
    unlink("h");
    int fd = ga_files_create("h");
    require(ga_history_write_summary(fd, &summary));
    require(ga_history_write_collections(fd, 0, rows, count));
    ga_files_close(&fd);
}

static void save(const struct series *series) {
    save_rows(series->at + 1, COUNT,
              (struct ga_summary){.pid = 4242, .collections = COUNT, .exited = 1});
}

static const char *spikes_of(struct ga_session *s, const struct series *series) {
    save(series);
    struct ga_error error;
    struct ga_timeline timeline;
    assert_ok(ga_timeline_read(GA_SOURCE_AT("h"), &timeline, &error), error);
    ga_text_truncate(&s->out, 0);
    for (size_t i = 0; i < timeline.series.count; i++) {
        if (timeline.series.items[i].spike)
            ga_text_format(&s->out, " %zu", i + 1);
    }
    ga_timeline_free(&timeline);
    return ga_text_string(&s->out);
}

static void a_leak_is_marked_once_even_behind_work_in_flight(void **state) {
    struct series series = calm();
    keep(&series.at[1], 0, 4 * MB); /* start-up */
    keep(&series.at[2], 1, 9 * MB);
    keep(&series.at[20], 0, MB);
    keep(&series.at[21], 1, MB); /* the same objects, on their way to gen2 */
    keep(&series.at[90], 1, MB); /* less than gen1 held */
    keep(&series.at[120], 0, MB);
    keep(&series.at[125], 1, MB);
    keep(&series.at[150], 0, 200 * KB);
    keep(&series.at[170], 0, MB);
    series.at[170].gen_bytes[0] = 2 * MB; /* held back in gen0 */
    keep(&series.at[171], 2, 0);
    keep(&series.at[172], 1, MB);
    assert_string_equal(spikes_of(*state, &series), " 20 90 120 170");
    assert_contains(ga_session_output(*state, "timeline", "h"),
                    "genaware run --after 2 --kept 900KB -- COMMAND\n");
}

static void a_steady_leak_is_growth_and_no_spike(void **state) {
    struct series series = calm();
    for (uint64_t number = 1; number <= COUNT; number++) {
        keep(&series.at[number], 0, MB + number % 3 * 300 * KB);
        series.at[number].heap_bytes += number * MB;
        series.at[number].rss_bytes += number * 2 * MB;
    }
    assert_string_equal(spikes_of(*state, &series), "");
    const char *text = ga_session_output(*state, "timeline", "h");
    assert_contains(text, "The managed heap grew from 6.00 MB to 185 MB.");
    assert_contains(text, "genaware run --heap 160MB -- COMMAND\n");
    assert_null(strstr(text, "native"));
}

static void the_flags_fit_every_spike_and_capture_one_first(void **state) {
    (void)state;
    struct ga_random random = ga_random_seed(5);
    int with_spikes = 0;
    for (int round = 0; round < 200; round++) {
        struct series series = calm();
        for (int i = 0; i < 25; i++)
            keep(&series.at[1 + ga_random_below(&random, i < 5 ? 5 : COUNT)],
                 ga_random_below(&random, 3), ga_random_below(&random, 5 * MB));
        save(&series);
        struct ga_error error;
        struct ga_timeline timeline;
        assert_ok(ga_timeline_read(GA_SOURCE_AT("h"), &timeline, &error), error);
        struct ga_trigger trigger = ga_trigger_create(&timeline.trend.settings);
        bool fired = false;
        for (size_t i = 0; timeline.trend.spikes > 0 && i < timeline.series.count; i++) {
            const struct ga_moment *moment = &timeline.series.items[i];
            bool fires = ga_trigger_decide(&trigger, &moment->figures) != GA_TRIGGER_NONE;
            require(fires == moment->spike || (fires && fired));
            fired |= fires;
        }
        with_spikes += fired;
        ga_timeline_free(&timeline);
    }
    require(with_spikes > 100);
}

static void rss_that_grows_alone_is_native(void **state) {
    struct series series = calm();
    for (uint64_t number = 1; number <= COUNT; number++) {
        series.at[number].rss_bytes += number * MB;
        series.at[number].assemblies += number * 10;
    }
    save(&series);
    const char *text = ga_session_output(*state, "timeline", "h");
    assert_contains(text,
                    "The growth is native: RSS grew from 61.0 MB to 231 MB, while the managed");
    assert_contains(text, "went from 122 to");
}

static void start_up_and_a_heap_that_once_was_large_are_not_native_growth(void **state) {
    struct series series = calm();
    for (uint64_t number = 1; number < 10; number++)
        series.at[number].rss_bytes = 10 * MB; /* read before the first collection */
    save(&series);
    assert_contains(ga_session_output(*state, "timeline", "h", "--json"), "\"kind\": \"none\"");

    series.at[100].heap_bytes = 300 * MB;
    for (uint64_t number = 100; number <= COUNT; number++)
        series.at[number].rss_bytes = 350 * MB;
    save(&series);
    assert_contains(ga_session_output(*state, "timeline", "h", "--json"), "\"kind\": \"none\"");
}

static void a_long_warm_up_is_no_growth(void **state) {
    struct series series = calm();
    for (uint64_t number = 1; number <= COUNT; number++)
        series.at[number].rss_bytes += (number < COUNT / 2 ? number : COUNT / 2) * MB;
    save(&series);
    assert_contains(ga_session_output(*state, "timeline", "h", "--json"), "\"kind\": \"none\"");
}

static void a_background_collection_with_no_sizes_is_no_empty_heap(void **state) {
    struct series series = calm();
    for (uint64_t number = 1; number <= COUNT; number++)
        series.at[number].heap_bytes += number * MB;
    series.at[COUNT - 1].background = 1;
    series.at[COUNT - 1].heap_bytes = 0;
    save(&series);
    assert_contains(ga_session_output(*state, "timeline", "h"), "grew from 6.00 MB to 185 MB.");
}

static void growth_between_collections_is_native_once_gen0_has_filled(void **state) {
    struct ga_collection rows[30] = {calm().at[1]};
    for (uint64_t i = 1; i < GA_COUNT_OF(rows); i++) {
        rows[i] = ga_collection_unknown();
        rows[i].number = 1;
        rows[i].time_us = i * 2000000;
        rows[i].heap_bytes = 5 * MB;
        rows[i].rss_bytes = (50 + 10 * i) * MB;
    }
    save_rows(rows, GA_COUNT_OF(rows), (struct ga_summary){.collections = 1});
    assert_contains(ga_session_output(*state, "timeline", "h"), "The growth is native");
    assert_contains(ga_session_output(*state, "timeline", "h"), ": 1 collection (");
    assert_contains(ga_session_output(*state, "timeline", "h", "--csv"),
                    "\n,2000.000,,,,,,,5000000,,,,,,60000000,,,,0,0\n");

    rows[0].reason = 1; /* induced */
    save_rows(rows, GA_COUNT_OF(rows), (struct ga_summary){.collections = 1});
    assert_contains(ga_session_output(*state, "timeline", "h"), "with no collection to measure");
}

static void the_chart_and_the_tables_mark_spikes_and_captures(void **state) {
    struct series series = calm();
    keep(&series.at[50], 0, MB);
    keep(&series.at[150], 0, 2 * MB);
    series.at[150].trigger = GA_TRIGGER_SPIKE;
    save(&series);
    require(setenv("LC_ALL", "C", 1) == 0);
    const char *text = ga_session_output(*state, "timeline", "h");
    assert_contains(text, "Process 4242: 200 collections (200 gen0, 0 gen1, 0 gen2), paused for "
                          "100 ms in all.\n");
    assert_contains(
        text, "Kept      2.00 MB |                                            #\n"
              "                  |              .                             #\n"
              "                  |______________#_____________________________#_______________\n");
    assert_contains(text, "   --------------^-----------------------------C---------------\n");
    assert_contains(text, "150  15.0 s    0   2.60 MB  2.00 MB  500 us  5.00 MB  50.0 MB  spike, "
                          "captured\n");
    require(setenv("LC_ALL", "C.UTF-8", 1) == 0);
    assert_contains(ga_session_output(*state, "timeline", "h"), "▁▁█▁▁");
    assert_contains(ga_session_output(*state, "timeline", "h", "--all"), "\n       199  19.9 s");
    assert_contains(ga_session_output(*state, "timeline", "h", "--csv"),
                    "\n150,15000.000,0,allocation,0,500,2600200,2000000,5000000,0,3000000,2000000,"
                    "0,0,50000000,12,spike,0,1,1\n");
}

static void gaps_are_named_and_bad_files_refused(void **state) {
    struct ga_session *s = *state;
    save_rows(calm().at + 101, 100, (struct ga_summary){.collections = COUNT});
    assert_contains(ga_session_output(s, "timeline", "h"), "no room for the first 100 collections");
    assert_contains(ga_session_output(s, "timeline", "h"), "still runs or was killed");
    save_rows(NULL, 0, (struct ga_summary){.pid = 7, .exited = 1});
    assert_string_equal(ga_session_output(s, "timeline", "h"), "Process 7: 0 collections.\n");
    assert_contains(ga_session_output(s, "timeline", "h", "--html", "-"), "\"slices\": []");

    assert_refused(s, 2, "either --csv or --json", "timeline", "h", "--csv", "--json");
    assert_refused(s, 2, "would overwrite the capture h", "timeline", "h", "--html", "h");
    require(truncate("h", 20) == 0);
    assert_refused(s, 3, "h is truncated", "timeline", "h");
    assert_refused(s, 3, "cannot open missing", "timeline", "missing");
}

static void any_figures_can_be_shown(void **state) {
    static const uint64_t extremes[] = {0, 1, 2, 300 * KB, 40 * MB, GA_UNKNOWN - 1, GA_UNKNOWN};
    static const char *const flags[] = {"--all", "--csv", "--json", "--html=-"};
    struct ga_random random = ga_random_seed(6);
    for (int round = 0; round < 100; round++) {
        uint64_t words[40 * sizeof(struct ga_collection) / sizeof(uint64_t)];
        struct ga_collection rows[40];
        for (size_t i = 0; i < GA_COUNT_OF(words); i++)
            words[i] = extremes[ga_random_below(&random, GA_COUNT_OF(extremes) - round % 2)];
        memcpy(rows, words, sizeof rows);
        save_rows(rows, ga_random_below(&random, GA_COUNT_OF(rows)), (struct ga_summary){0});
        const char *flag = flags[ga_random_below(&random, GA_COUNT_OF(flags))];
        require(strlen(ga_session_output(*state, "timeline", "h", flag)) > 0);
    }
}

static void a_dump_has_a_timeline_that_marks_its_own_collection(void **state) {
    struct ga_session *s = *state;
    struct series series = calm();
    keep(&series.at[66], 1, MB);
    for (int number = 1; number <= 66; number++)
        require(ga_array_push(&s->heap.builder.heap.collections, series.at[number]));
    ga_analyzed_rooted(&s->heap, "Shop.Cart");
    ga_session_save(s, "a.db");
    assert_contains(ga_session_output(s, "timeline", "a.db", "--csv"),
                    "\n66,6600.000,1,allocation,0,500,1300200,1000000,5000000,0,3000000,2000000,0,"
                    "0,50000000,12,,0,1,1\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ga_session_test(a_leak_is_marked_once_even_behind_work_in_flight),
        ga_session_test(a_steady_leak_is_growth_and_no_spike),
        ga_session_test(the_flags_fit_every_spike_and_capture_one_first),
        ga_session_test(rss_that_grows_alone_is_native),
        ga_session_test(start_up_and_a_heap_that_once_was_large_are_not_native_growth),
        ga_session_test(a_long_warm_up_is_no_growth),
        ga_session_test(a_background_collection_with_no_sizes_is_no_empty_heap),
        ga_session_test(growth_between_collections_is_native_once_gen0_has_filled),
        ga_session_test(the_chart_and_the_tables_mark_spikes_and_captures),
        ga_session_test(gaps_are_named_and_bad_files_refused),
        ga_session_test(any_figures_can_be_shown),
        ga_session_test(a_dump_has_a_timeline_that_marks_its_own_collection),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
