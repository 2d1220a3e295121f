/* What `profile`, `report` and `timeline` show of samples and of the collector's cost. */
#include "input/spool/profile.h"
#include "analysis/trends/cost.h"
#include "base/files.h"
#include "support/profile_builder.h"
#include "support/session.h"

static struct ga_profile_builder builder;

static void save_profile(const char *path) {
    int fd = ga_files_create(path);
    require(fd >= 0 && ga_files_write(fd, builder.bytes.bytes, builder.bytes.length));
    ga_files_close(&fd);
    ga_pages_free(&builder.bytes);
}

/* A live sample's tracking id is its object plus one. */
static void save_dump(struct ga_session *s, const char *path) {
    struct ga_profile *profile = &s->heap.builder.heap.profile;
    struct ga_input_file file = {
        .path = "p", .bytes = builder.bytes.bytes, .length = builder.bytes.length};
    struct ga_error error;
    assert_ok(ga_profile_read(&file, profile, &error), error);
    for (size_t i = 0; i < profile->samples.count; i++)
        profile->samples.items[i].object = (uint32_t)profile->samples.items[i].tracking_id - 1;
    ga_pages_free(&builder.bytes);
    ga_session_save(s, path);
}

static void save_example_dump(struct ga_session *s, const char *path) {
    ga_analyzed_path(&s->heap, ga_analyzed_rooted(&s->heap, "Shop.Cart"), "_row | *Shop.Row");
    ga_encode_example(&builder);
    save_dump(s, path);
}

static const char *table_of(struct ga_session *s, const char *kind) {
    return ga_session_output(s, "profile", "a.profile", "--kind", kind);
}

static void each_kind_has_its_table(void **state) {
    struct ga_session *s = *state;
    ga_encode_example(&builder);
    save_profile("a.profile");
    assert_contains(table_of(s, "alloc"),
                    "An estimated 10.0 MB allocated in 2.00 s, from 100 samples.\n"
                    "Process: shop, pid 4242, .NET 10.0.0.\n"
                    "\n"
                    "Allocated  Share  Objects  Samples  Method                 Type\n"
                    "  6.00 MB    60%      900       60  App.Load               System.String\n"
                    "  3.00 MB    30%       50       30  Shop.Cache<TRow>.Fill  Shop.Row\n"
                    "  1.00 MB    10%       10       10  (stack dropped)        -\n");
    assert_contains(table_of(s, "alloc"), "at a fixed distance");
    assert_contains(table_of(s, "alloc"), "lost to a full buffer: 3.");
    assert_contains(table_of(s, "alloc"), "trimmed from a full table: 7.");
    assert_contains(table_of(s, "live"), "200 KB   100%        8        2  2-7  App.Load\n\n");
    assert_contains(table_of(s, "wall"), "200  sleeper  App.Nap\n");
    assert_contains(table_of(s, "exceptions"), "App.Parse  System.FormatException  bad\\n\n");
    assert_null(strstr(table_of(s, "exceptions"), "System.Runtime.EH"));
    assert_contains(table_of(s, "locks"),
                    "Owner\n    250 ms   100%      5        5  App.Save  writer");
}

static void a_dump_shows_what_its_profile_does(void **state) {
    struct ga_session *s = *state;
    save_example_dump(s, "a.db");
    ga_encode_example(&builder);
    save_profile("a.profile");
    for (int kind = 0; kind < GA_SAMPLE_KIND_COUNT; kind++) {
        const char *name = ga_sample_kind_name(kind);
        char *expected =
            strdup(ga_session_output(s, "profile", "a.profile", "--json", "--kind", name));
        assert_string_equal(ga_session_output(s, "profile", "a.db", "--json", "--kind", name),
                            expected);
        free(expected);
    }
    assert_string_equal(
        ga_session_output(s, "profile", "a.db", "--kind=cpu", "--recent", "--folded"),
        "App.Work;App.Sort 10000000\n");
    assert_contains(ga_session_output(s, "report", "a.db"),
                    "in the 1.50 s before the trigger (estimated):\n\n"
                    "   CPU time  10.0 ms  100%  1 sample   App.Sort on worker 2\n");
    assert_contains(ga_session_output(s, "report", "a.db"), "lost to a full buffer: 3.");
    ga_session_alter("a.db", "UPDATE frames SET caller_id = id");
    assert_refused(s, 3, "a.db is damaged", "profile", "a.db", "--kind=cpu");
}

static void filters_choose_threads_and_labels(void **state) {
    struct ga_session *s = *state;
    ga_encode_example(&builder);
    save_profile("a");
    assert_string_equal(
        ga_session_output(s, "profile", "a", "--kind=cpu", "--folded", "--thread=work* 2"),
        "App.Work;App.Sort 300000000\n");
    assert_contains(ga_session_output(s, "profile", "a", "--kind=cpu", "--json", "--label=trace-a"),
                    "\"total\": 700000000,");
    assert_refused(s, 0, "the threads of cpu are: 'worker 1', 'worker 2'", "profile", "a",
                   "--kind=cpu", "--thread=main");
    assert_refused(s, 2, "alloc, live, cpu, wall, exceptions, locks", "profile", "a");
    assert_refused(s, 2, "would overwrite", "profile", "a", "--kind=cpu", "--pprof=a");
    assert_refused(s, 3, "`genaware profile` shows it", "report", "a");
}

static void files_add_up_but_for_what_is_live(void **state) {
    struct ga_session *s = *state;
    for (uint64_t n = 1; n <= 2; n++) {
        ga_encode_start(&builder, n, 1U << GA_SAMPLE_ALLOC, GA_ALLOC_RANDOM);
        ga_encode_sample(&builder, "A.Run",
                         (struct ga_profile_sample){GA_SAMPLE_ALLOC, .value = n * 10});
        ga_encode_sample(&builder, "A.Run",
                         (struct ga_profile_sample){GA_SAMPLE_LIVE, .value = n, .age = n});
        ga_encode_end(&builder);
        save_profile(n == 1 ? "1" : "2");
    }
    assert_string_equal(ga_session_output(s, "profile", "2", "1", "--folded"), "A.Run 30\n");
    assert_string_equal(ga_session_output(s, "profile", "2", "1", "--folded", "--kind=live"),
                        "A.Run 2\n");
    assert_refused(s, 3, "--sample locks", "profile", "1", "--kind=locks");
    ga_analyzed_rooted(&s->heap, "Shop.Cart");
    ga_session_save(s, "plain.db");
    assert_refused(s, 3, "plain.db has no samples", "profile", "plain.db");
}

/* Adds rows of 100 KB to an array, each sampled in `stack` unless that is NULL. */
static void add_rows(struct ga_session *s, ga_object_id array, int count, bool young,
                     const char *stack) {
    for (int i = 0; i < count; i++) {
        struct ga_builder *b = &s->heap.builder;
        ga_object_id row = (young ? ga_build_young : ga_build_old)(b, "Shop.Row", 100000);
        ga_build_ref(b, array, "[]", row);
        if (stack != NULL)
            ga_encode_sample(&builder, stack,
                             (struct ga_profile_sample){GA_SAMPLE_LIVE, .value = 100000,
                                                        .samples = 1, .age = !young,
                                                        .tracking_id = row + 1});
    }
}

static const char *report_of_rows(struct ga_session *s, int young, const char *young_stack) {
    ga_encode_start(&builder, 1, 1U << GA_SAMPLE_ALLOC, GA_ALLOC_RANDOM);
    ga_object_id cart = ga_analyzed_rooted(&s->heap, "Shop.Cart");
    ga_object_id rows = ga_analyzed_path(&s->heap, cart, "_rows | Shop.Row[]");
    add_rows(s, ga_analyzed_path(&s->heap, cart, "_other | Shop.Row[]"), 90, false, "App.Other");
    add_rows(s, rows, 30, false, "App.Main;App.Load;System.Array.Resize");
    add_rows(s, rows, 10, false, "App.Start;App.Load");
    add_rows(s, rows, young, true, young_stack);
    ga_encode_end(&builder);
    save_dump(s, "a.db");
    return ga_session_output(s, "report", "a.db");
}

static void a_finding_with_no_sample_borrows_from_its_holder(void **state) {
    struct ga_session *s = *state;
    assert_contains(report_of_rows(s, 2, NULL),
                    "   Allocated in App.Load (est. 100%, from 40 samples of the holder's older "
                    "objects)\n"
                    "       through System.Array.Resize\n"
                    "       called by App.Main\n\n");
    assert_contains(ga_session_output(s, "report", "a.db", "--json"),
                    "{\"frames\": [\"System.Array.Resize\", \"App.Load\", \"App.Main\"], "
                    "\"method\": \"App.Load\", \"share\": 1.0000, \"bytes\": 200000, "
                    "\"samples\": 40, \"older_samples\": 40, \"file\": null, \"line\": null, "
                    "\"inlined\": null}");
    assert_contains(ga_session_output(s, "report", "a.db", "--json"),
                    "\"App.Other\", \"share\": 1.0000, \"bytes\": 9000032, \"samples\": 90, "
                    "\"older_samples\": 0, \"file\": null, \"line\": null, \"inlined\": null}");
}

static void older_objects_do_not_outvote_the_leak(void **state) {
    assert_contains(report_of_rows(*state, 15, "App.Leak"),
                    "   Allocated in App.Leak (est. 75%, from 15 samples)\n"
                    "   Allocated in App.Load (est. 25%, from 40 samples of the holder's older");
}

static void a_finding_with_enough_samples_borrows_none(void **state) {
    assert_contains(report_of_rows(*state, 30, "App.Leak"),
                    "   Allocated in App.Leak (est. 100%, from 30 samples)\n\n");
}

static void the_collectors_cost_is_of_the_collections_on_record(void **state) {
    struct ga_session *s = *state;
    ga_analyzed_rooted(&s->heap, "Shop.Cart");
    for (uint64_t number = 1; number <= 4; number++) {
        struct ga_collection collection = ga_collection_unknown();
        collection.number = number;
        collection.gen = 0;
        collection.time_us = number * 1000000 - 50000;
        collection.pause_us = 50000;
        collection.gc_cpu_us = number * 200000;
        require(ga_array_push(&s->heap.builder.heap.collections, collection));
    }
    ga_session_save(s, "a.db");
    assert_contains(ga_session_output(s, "report", "a.db"),
                    "pauses took 5.0% of 4.00 s, and its own threads used 800 ms of CPU time.");
    assert_contains(ga_session_output(s, "timeline", "a.db"), "pauses took 5.0% of 4.00 s");
    ga_session_alter("a.db", "DELETE FROM collections WHERE number = 1");
    assert_contains(ga_session_output(s, "timeline", "a.db", "--json"),
                    "\"collector\": {\"wall_us\": 2050000, \"pause_us\": 150000, "
                    "\"pause_share\": 0.0732, \"cpu_us\": 400000}");
}

static void cpu_time_from_before_an_attach_is_left_out(void **state) {
    (void)state;
    struct ga_cost cost = {0};
    ga_cost_add(&cost, &(struct ga_collection){.gen = GA_UNKNOWN, .gc_cpu_us = 9000});
    ga_cost_add(&cost, &(struct ga_collection){.number = 500, .time_us = 800, .gc_cpu_us = 9040});
    assert_int_equal(cost.cpu_us, 40);
    assert_int_equal(cost.wall_us, 800);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ga_session_test(each_kind_has_its_table),
        ga_session_test(a_dump_shows_what_its_profile_does),
        ga_session_test(filters_choose_threads_and_labels),
        ga_session_test(files_add_up_but_for_what_is_live),
        ga_session_test(a_finding_with_no_sample_borrows_from_its_holder),
        ga_session_test(older_objects_do_not_outvote_the_leak),
        ga_session_test(a_finding_with_enough_samples_borrows_none),
        ga_session_test(the_collectors_cost_is_of_the_collections_on_record),
        cmocka_unit_test(cpu_time_from_before_an_attach_is_left_out),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
