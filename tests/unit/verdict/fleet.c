/* `metrics`, and `leaks` on a folder, with the files of made-up processes. */
#include "verdict/fleet.h"
#include "base/files.h"
#include "spool/history.h"
#include "store/census_file.h"
#include "support/census_builder.h"
#include "support/session.h"

#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#define MB ((uint64_t)1000000)
#define LEAK                                                                                       \
    { "Shop.Orders._seen", 0, 6 * MB, 0, NULL }
#define CACHE                                                                                      \
    { "Shop.Prices._cache", 8 * MB, 10 * MB, 38 * MB, NULL }
#define HOLDERS(...) ((const struct ga_built_holder[]){__VA_ARGS__, {0}})
#define OF(process) "{folder=\".\",process=\"" process "\",program=\"shop.dll\""

static void store(const char *path, struct ga_census_list *list) {
    struct ga_error error;
    list->pid = 1;
    list->command = "shop.dll";
    assert_ok(ga_census_file_write(path, list, &error), error);
    ga_census_list_free(list);
}

static void save(const char *path, const struct ga_built_holder *holders) {
    struct ga_census_list list = {0};
    ga_build_censuses(&list, 12, holders);
    store(path, &list);
}

static void save_history(const char *path, struct ga_summary summary) {
    int fd = ga_files_create(path);
    require(fd >= 0 && ga_history_write_summary(fd, &summary) && close(fd) == 0);
}

static void set_time(const char *path, time_t seconds) {
    require(utimensat(AT_FDCWD, path, (struct timespec[]){{seconds, 0}, {seconds, 0}}, 0) == 0);
}

static size_t count_of(const char *text, const char *part) {
    size_t count = 0;
    for (; (text = strstr(text, part)) != NULL; text++)
        count++;
    return count;
}

static void two_processes_of_one_pid_have_their_own_verdicts(void **state) {
    struct ga_session *s = *state;
    save("genaware.1.census", HOLDERS(CACHE, LEAK));
    save("genaware.1-1.census", HOLDERS(CACHE));
    save("genaware.1.copy.census", HOLDERS(LEAK));
    const char *text = ga_session_output(s, "metrics", ".");
    assert_int_equal(count_of(text, "\ngenaware_leak{"), 1);
    assert_contains(text, "genaware_leak" OF("1") ",holder=\"Shop.Orders._seen\",fingerprint=\"");
    assert_contains(text, "genaware_verdict" OF("1") ",verdict=\"leaking\"} 1\n");
    assert_contains(text, "genaware_verdict" OF("1-1") ",verdict=\"leaking\"} 0\n");
    assert_contains(text, "genaware_verdict" OF("1-1") ",verdict=\"healthy\"} 1\n");
    assert_contains(text, "genaware_memory_bytes" OF("1") ",part=\"live\"} 104000000\n");
    assert_contains(text, "genaware_limit_bytes" OF("1") ",of=\"cgroup\"} 1000000000\n");
    assert_contains(text, "\"} 66000000\n");
    assert_contains(text, "\"} 100000\n");
    assert_int_equal(count_of(text, "\ngenaware_time_to_limit_seconds{"), 1);
}

/* The leak takes 8,960 s from the last census to the limit. */
static void the_time_left_runs_down_only_while_the_process_lives(void **state) {
    struct ga_session *s = *state;
    time_t now = time(NULL);
    save("genaware.1.census", HOLDERS(CACHE, LEAK));
    save_history("genaware.1.history", (struct ga_summary){0});
    set_time("genaware.1.census", now - 3600);
    set_time("genaware.1.history", now - 600);
    assert_contains(ga_session_output(s, "metrics", "."), "limit_seconds" OF("1") "} 5960\n");

    unlink("genaware.1.history");
    save_history("genaware.1.history", (struct ga_summary){.exited = 1});
    const char *text = ga_session_output(s, "metrics", ".");
    assert_contains(text, "\ngenaware_leak{");
    assert_null(strstr(text, "limit_seconds{"));
}

static void series_end_a_quarter_of_an_hour_after_their_process(void **state) {
    struct ga_session *s = *state;
    save("genaware.1.census", HOLDERS(LEAK));
    save_history("genaware.1.history", (struct ga_summary){0});
    set_time("genaware.1.census", 1000);
    set_time("genaware.1.history", 5000);
    for (uint64_t late = 0; late <= 1; late++) {
        struct ga_fleet fleet = {0};
        require(ga_fleet_judge(".", (5900 + late) * 1000000, &fleet));
        assert_int_equal(fleet.processes.count, !late);
        assert_int_equal(fleet.skipped[GA_FLEET_ENDED], late);
        ga_fleet_free(&fleet);
    }
    assert_refused(s, 0, "ended over 15 minutes ago", "metrics", ".");
    assert_contains(ga_text_string(&s->out), "{folder=\".\",reason=\"ended\"} 1\n");
}

static void skipped_censuses_are_not_those_that_were_thinned_out(void **state) {
    struct ga_session *s = *state;
    struct ga_census_list list = {0};
    ga_build_censuses(&list, 200, HOLDERS(CACHE));
    ga_census_thin(&list, GA_CENSUS_MOST_KEPT);
    store("genaware.1.census", &list);
    save_history("genaware.1.history",
                 (struct ga_summary){.censuses_due = 203, .unix_time_ms = 1500});
    save_history("genaware.2.history", (struct ga_summary){.censuses_due = 5});
    const char *text = ga_session_output(s, "metrics", ".");
    assert_contains(text, "genaware_censuses_total" OF("1") "} 200\n");
    assert_contains(text, "genaware_skipped_censuses" OF("1") "} 3\n");
    assert_contains(text, "genaware_start_timestamp_seconds" OF("1") "} 1.500000\n");
    assert_contains(text, "genaware_skipped_censuses{folder=\".\",process=\"2\"} 5\n");
    assert_contains(text, "{folder=\".\",process=\"2\",verdict=\"undecided\"} 1\n");
}

static void the_share_of_pauses_is_of_the_last_minutes(void **state) {
    struct ga_session *s = *state;
    struct ga_census_list list = {0};
    ga_build_censuses(&list, 12, HOLDERS(CACHE));
    for (size_t i = 0; i < 12; i++) {
        ga_account_list *accounts = &list.censuses.items[i].accounts;
        uint64_t paused_us = i == 11 ? 75000000 : 0;
        require(ga_array_push(accounts, (struct ga_account){GA_ACCOUNT_TIME, GA_TIME_WATCHED, NULL,
                                                            0, ga_census_time(&list, i)}) &&
                ga_array_push(accounts, (struct ga_account){GA_ACCOUNT_PAUSES, GA_PAUSE_PROMOTION,
                                                            NULL, 0, 1000000 + paused_us}));
    }
    store("genaware.1.census", &list);
    assert_contains(ga_session_output(s, "metrics", "."), "paused_ratio" OF("1") "} 0.250000\n");
}

static void holders_are_bounded_in_number_and_the_largest_stay(void **state) {
    struct ga_session *s = *state;
    char names[40][32];
    struct ga_built_holder holders[41] = {0};
    for (size_t i = 0; i < 40; i++) {
        snprintf(names[i], sizeof names[i], "Shop.Lists._%zu", i);
        holders[i] = (struct ga_built_holder){names[i], (i + 1) * MB, i < 13 ? MB + i : 0, 0, NULL};
    }
    save("genaware.1.census", holders);
    const char *text = ga_session_output(s, "metrics", ".");
    assert_int_equal(count_of(text, "\ngenaware_leak{"), 10);
    assert_int_equal(count_of(text, "\ngenaware_holder_bytes{"), 20);
    assert_contains(text, "genaware_skipped_leaks" OF("1") "} 3\n");
    assert_contains(text, "_30\"");
    assert_null(strstr(text, "_29\""));
    assert_null(strstr(text, "_2\""));
}

static void of_too_many_processes_those_that_ended_are_left_out(void **state) {
    struct ga_session *s = *state;
    for (int pid = 1; pid <= GA_FLEET_MOST_PROCESSES + 1; pid++) {
        char path[64];
        snprintf(path, sizeof path, "genaware.%d.history", pid);
        save_history(path, (struct ga_summary){.pid = pid});
    }
    set_time("genaware.7.history", time(NULL) - 600);
    const char *text = ga_session_output(s, "metrics", ".");
    assert_int_equal(count_of(text, "\ngenaware_censuses_total{"), GA_FLEET_MOST_PROCESSES);
    assert_contains(text, "reason=\"too-many\"} 1\n");
    assert_null(strstr(text, "process=\"7\""));
}

static void a_label_is_escaped_and_cut_at_a_character(void **state) {
    struct ga_session *s = *state;
    struct ga_text name = {0};
    ga_text_add(&name, "L");
    for (int i = 0; i < 300; i++)
        ga_text_add(&name, "é");
    save("genaware.1.census",
         HOLDERS({"A\"} 1\nB\\\x1b", 0, MB, 0, NULL}, {ga_text_string(&name), 0, MB, 0, NULL}));
    const char *text = ga_session_output(s, "metrics", ".");
    assert_contains(text, "holder=\"A\\\"} 1\\\\nB\\\\\\\\x1b\",fingerprint");
    assert_contains(text, "éé...\",fingerprint");
    assert_int_equal(count_of(text, "é"), 3 * 99);
    ga_text_free(&name);
}

static void a_damaged_file_is_counted_and_hides_no_other(void **state) {
    struct ga_session *s = *state;
    save("genaware.1.census", HOLDERS(LEAK));
    save("genaware.2.census", HOLDERS(LEAK));
    require(truncate("genaware.1.census", 100) == 0);
    assert_refused(s, 3, "genaware.1.census is truncated", "metrics", ".");
    assert_contains(ga_text_string(&s->out), "reason=\"unreadable\"} 1\n");
    assert_contains(ga_text_string(&s->out), "genaware_leak" OF("2"));
    assert_refused(s, 3, "cannot list missing", "metrics", ".", "missing");
    assert_refused(s, 2, "would overwrite", "metrics", ".", "--out", "genaware.2.census");
}

/* There are enough for several threads. */
static void a_folder_has_the_verdict_of_its_files_read_one_by_one(void **state) {
    struct ga_session *s = *state;
    enum {
        COUNT = 40
    };
    char paths[COUNT][32];
    const char *words[COUNT + 3] = {"leaks", "--json"};
    for (size_t i = 0; i < COUNT; i++) {
        snprintf(paths[i], sizeof paths[i], "./genaware.%zu.census", i);
        save(paths[i], HOLDERS(CACHE, {"Shop.Orders._seen", MB, i % 3 * i * MB / 10, 0, NULL}));
        require(i % 7 > 0 || truncate(paths[i], 100) == 0);
        words[i + 2] = paths[i];
    }
    assert_int_equal(ga_session_run_words(s, words), 3);
    struct ga_text expected = s->out;
    s->out = (struct ga_text){0};
    assert_refused(s, 3, "genaware.35.census is truncated", "leaks", "--json", ".");
    assert_string_equal(ga_text_string(&s->out), ga_text_string(&expected));
    assert_int_equal(ga_session_run(s, "metrics", "."), 3);
    assert_int_equal(count_of(ga_text_string(&s->out), "\ngenaware_leak{"),
                     count_of(ga_text_string(&expected), "\"verdict\": \"leaking\"") - 1);
    ga_text_free(&expected);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ga_session_test(two_processes_of_one_pid_have_their_own_verdicts),
        ga_session_test(the_time_left_runs_down_only_while_the_process_lives),
        ga_session_test(series_end_a_quarter_of_an_hour_after_their_process),
        ga_session_test(skipped_censuses_are_not_those_that_were_thinned_out),
        ga_session_test(the_share_of_pauses_is_of_the_last_minutes),
        ga_session_test(holders_are_bounded_in_number_and_the_largest_stay),
        ga_session_test(of_too_many_processes_those_that_ended_are_left_out),
        ga_session_test(a_label_is_escaped_and_cut_at_a_character),
        ga_session_test(a_damaged_file_is_counted_and_hides_no_other),
        ga_session_test(a_folder_has_the_verdict_of_its_files_read_one_by_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
