/* `leaks` and `check` on the censuses of made-up processes. */
#include "query/series/census_file.h"
#include "store/census_file.h"
#include "support/census_builder.h"
#include "support/session.h"

#include <stdio.h>
#include <unistd.h>

#define MB 1000000
#define FILE_1 "genaware.1.census"
#define FILE_2 "genaware.2.census"
#define LEAK                                                                                       \
    { "Shop.Orders._seen", 0, (uint64_t)2 * MB, 0, NULL }
#define CACHE                                                                                      \
    { "Shop.Prices._cache", (uint64_t)8 * MB, (uint64_t)10 * MB, (uint64_t)38 * MB, NULL }
#define SAVE(path, pid, count, ...)                                                                \
    save(path, pid, count, (const struct ga_built_holder[]){__VA_ARGS__, {0}})

static void save(const char *path, uint64_t pid, size_t count,
                 const struct ga_built_holder *holders) {
    struct ga_census_list list = {.pid = pid, .command = "shop.dll", .runtime = ".NET 10.0.0"};
    struct ga_error error;
    ga_build_censuses(&list, count, holders);
    assert_ok(ga_census_file_write(path, &list, &error), error);
    ga_census_list_free(&list);
}

static void write_file(const char *path, const char *bytes, size_t length) {
    FILE *file = fopen(path, "wb");
    require(file != NULL && fwrite(bytes, 1, length, file) == length && fclose(file) == 0);
}

static void the_leak_is_named_and_the_cache_is_cleared(void **state) {
    struct ga_session *s = *state;
    SAVE(FILE_1, 1, 12, CACHE, LEAK);
    const char *text = ga_session_output(s, "leaks", ".");
    assert_contains(
        text,
        "Leak: Shop.Orders._seen grew by 22.0 MB in 11 min, and was still growing.\n"
        "At this rate, the cgroup's limit of 1.00 GB is reached 8 h after the last census.\n");
    assert_contains(
        text, "What to fix:\n\n1. Shop.Orders._seen grew by 22.0 MB in 11 min (120 MB an hour)\n");
    assert_contains(text,
                    "do not leak:\n   Shop.Prices._cache: filled to 38.0 MB, flat since 4 min\n");
    assert_contains(ga_session_output(s, "leaks", ".", "--json"), "\"verdict\": \"leaking\"");
    assert_contains(ga_session_output(s, "leaks", ".", "--csv"),
                    ",120,720000.000,22000,22000000\n");
}

static void a_field_is_blamed_only_in_the_place_where_it_leaks(void **state) {
    struct ga_session *s = *state;
    SAVE(FILE_1, 1, 12, {"Shop.Log._rows", (uint64_t)50 * MB, 0, 0, "Shop.App.Recent"},
         {"Shop.Log._rows", 0, MB, 0, "Shop.App.Audit"});
    const char *json = ga_session_output(s, "leaks", ".", "--json");
    assert_contains(json, "\"bytes\": 11000000");
    assert_contains(json, "Shop.App.Audit");
    assert_null(strstr(json, "Shop.App.Recent"));
}

static void a_healthy_run_has_nothing_to_fix(void **state) {
    struct ga_session *s = *state;
    SAVE(FILE_1, 1, 12, CACHE);
    assert_null(strstr(ga_session_output(s, "leaks", "."), "What to fix"));
    assert_string_equal(ga_session_output(s, "check", "."),
                        "No leak: no holder kept growing over 12 censuses in 12 min.\n");
    assert_int_equal(ga_session_run(s, "check", ".", "--max-bytes", "1MB"), 0);
}

static void a_folder_has_the_worst_verdict_of_its_processes(void **state) {
    struct ga_session *s = *state;
    SAVE(FILE_1, 1, 12, CACHE);
    SAVE(FILE_2, 2, 5, LEAK);
    assert_int_equal(ga_session_run(s, "check", "."), 3);
    assert_contains(ga_text_string(&s->out), "Undecided: in pid 2, there is too little to tell by");
    SAVE(FILE_2, 2, 6, LEAK);
    assert_int_equal(ga_session_run(s, "check", "."), 1);
    assert_contains(ga_text_string(&s->out), "Shop.Orders._seen (pid 2)");
}

static void growth_that_is_by_design_is_no_leak(void **state) {
    struct ga_session *s = *state;
    struct ga_census_list list = {.pid = 1};
    struct ga_error error;
    ga_build_censuses(&list, 12,
                      (const struct ga_built_holder[]){
                          {"Xunit.Sink._results", 0, MB, 0, NULL},
                          {"System.Buffers.ArrayPool<System.Byte>.s_shared", 0, MB, 0, NULL},
                          {0}});
    for (size_t i = 0; i < list.censuses.count; i++) {
        for (size_t node = 0; node < list.censuses.items[i].tree.count; node++)
            list.censuses.items[i].tree.items[node].flags = 0;
    }
    assert_ok(ga_census_file_write(FILE_1, &list, &error), error);
    ga_census_list_free(&list);
    const char *text = ga_session_output(s, "leaks", ".");
    assert_contains(text, "No leak");
    assert_contains(text, "as the test runner's own state");
    assert_contains(text, "as a pool that the runtime limits");
}

static void a_limit_is_on_how_much_a_leak_grew(void **state) {
    struct ga_session *s = *state;
    SAVE(FILE_1, 1, 12, CACHE, LEAK);
    assert_int_equal(ga_session_run(s, "check", ".", "--max-bytes", "21MB"), 1);
    assert_int_equal(ga_session_run(s, "check", ".", "--max-bytes", "22MB"), 0);
    assert_int_equal(ga_session_run(s, "check", ".", "--max-growth", "21MB"), 1);
    assert_int_equal(ga_session_run(s, "check", ".", "--max-growth", "22MB"), 0);
}

static void a_pattern_accepts_the_holder_that_it_names(void **state) {
    struct ga_session *s = *state;
    static const char *const right[] = {"Shop.Orders._seen", "Orders._seen", "Shop.*", "*_se?n"};
    static const char *const wrong[] = {"Shop.Orders", "ders._seen", "Shop.Prices.*", "v1-0"};
    SAVE(FILE_1, 1, 12, CACHE, LEAK);
    for (size_t i = 0; i < GA_COUNT_OF(right); i++) {
        assert_int_equal(ga_session_run(s, "check", ".", "--ignore", wrong[i]), 1);
        assert_int_equal(
            ga_session_run(s, "check", ".", "--ignore", wrong[i], "--ignore", right[i]), 0);
        assert_contains(ga_text_string(&s->out), "Accepted:");
    }
}

static void a_baseline_accepts_only_what_leaked_then(void **state) {
    struct ga_session *s = *state;
    SAVE(FILE_1, 1, 12, CACHE, LEAK);
    const char *json = ga_session_output(s, "leaks", ".", "--json");
    write_file("known.json", json, strlen(json));
    assert_int_equal(ga_session_run(s, "check", ".", "--baseline", "known.json"), 0);
    SAVE(FILE_1, 1, 12, {"Shop.Prices._cache", 0, MB, 0, NULL}, LEAK);
    assert_int_equal(ga_session_run(s, "check", ".", "--baseline", "known.json"), 1);

    static const char list[] =
        "\xEF\xBB\xBF# Known\r\n  Orders._seen # for now\r\n\r\nShop.Prices.*";
    write_file("known.txt", list, strlen(list));
    assert_int_equal(ga_session_run(s, "check", ".", "--baseline", "known.txt"), 0);
    write_file("cut.json", "{\"holders\": [", strlen("{\"holders\": ["));
    assert_refused(s, 3, "cut.json is not valid JSON", "check", ".", "--baseline", "cut.json");
    assert_refused(s, 3, "missing.txt", "check", ".", "--baseline", "missing.txt");
}

static void a_name_stays_text(void **state) {
    struct ga_session *s = *state;
    SAVE(FILE_1, 1, 12, {"=A,\"\x1b[2J</script>", 0, MB, 0, NULL});
    assert_null(strchr(ga_session_output(s, "leaks", "."), '\x1b'));
    assert_contains(ga_session_output(s, "leaks", ".", "--csv"), "\n1,\"'=A,\"\"");
    assert_null(strstr(ga_session_output(s, "leaks", ".", "--html", "-"), "[2J</script>"));
}

static void a_page_does_not_replace_the_censuses(void **state) {
    struct ga_session *s = *state;
    SAVE(FILE_1, 1, 12, LEAK);
    assert_int_not_equal(ga_session_run(s, "leaks", ".", "--html", FILE_1), 0);
    assert_contains(ga_session_output(s, "leaks", "."), "Leak: ");
}

static void a_file_that_is_cut_short_is_refused(void **state) {
    struct ga_session *s = *state;
    struct ga_input_file file = {0};
    struct ga_error error;
    SAVE(FILE_1, 1, 6, LEAK);
    assert_ok(ga_input_file_open(FILE_1, &file, &error), error);
    for (size_t length = 0; length <= file.length; length++) {
        struct ga_census_list list = {0};
        struct ga_input_file part = {.path = "part", .bytes = file.bytes, .length = length};
        assert_int_equal(ga_census_file_parse(&part, &list, &error), length == file.length);
        ga_census_list_free(&list);
    }
    write_file(FILE_2, (const char *)file.bytes, file.length / 2);
    ga_input_file_close(&file);
    SAVE(FILE_1, 1, 12, CACHE);
    assert_refused(s, 3, FILE_2, "check", ".");
}

static void thinning_keeps_the_ends_and_all_ages(void **state) {
    (void)state;
    struct ga_census_list list = {0};
    ga_build_censuses(&list, 400, (const struct ga_built_holder[]){LEAK, {0}});
    ga_census_thin(&list, 40);
    assert_int_equal(list.censuses.count, 40);
    assert_int_equal(list.censuses.items[0].figures.collection, 10);
    assert_int_equal(list.censuses.items[39].figures.collection, 4000);
    for (size_t i = 1; i < list.censuses.count; i++) {
        uint64_t before = list.censuses.items[i - 1].figures.collection;
        assert_in_range(list.censuses.items[i].figures.collection - before, 10,
                        50 + (4000 - before) / 4);
    }
    ga_census_list_free(&list);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ga_session_test(the_leak_is_named_and_the_cache_is_cleared),
        ga_session_test(a_field_is_blamed_only_in_the_place_where_it_leaks),
        ga_session_test(a_healthy_run_has_nothing_to_fix),
        ga_session_test(a_folder_has_the_worst_verdict_of_its_processes),
        ga_session_test(growth_that_is_by_design_is_no_leak),
        ga_session_test(a_limit_is_on_how_much_a_leak_grew),
        ga_session_test(a_pattern_accepts_the_holder_that_it_names),
        ga_session_test(a_baseline_accepts_only_what_leaked_then),
        ga_session_test(a_name_stays_text),
        ga_session_test(a_page_does_not_replace_the_censuses),
        ga_session_test(a_file_that_is_cut_short_is_refused),
        cmocka_unit_test(thinning_keeps_the_ends_and_all_ages),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
