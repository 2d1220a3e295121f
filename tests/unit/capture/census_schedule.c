/* When censuses are taken, over the life of a made-up process. */
#include "capture/trigger/census_schedule.h"

#include "support/test.h"

#define SECOND ((uint64_t)1000000)
#define HOUR (3600 * SECOND)

struct life {
    uint64_t length_us;
    uint64_t step_us; /* between collections, or between looks for one that is overdue */
    uint64_t cost_us;
    uint64_t rise; /* of the heap, in each step */
};

struct outcome {
    unsigned censuses;
    uint64_t widest_gap_us;
    uint64_t last_us;
};

static struct ga_settings with(const char *variable) {
    struct ga_settings settings = ga_settings_none();
    struct ga_error error;
    assert_ok(ga_settings_read(&settings, (char *[]){(char *)variable, NULL}, &error), error);
    return settings;
}

/* It checks at each census that the default budget is kept. */
static struct outcome live(struct ga_settings settings, ga_census_question *question,
                           struct life life) {
    struct ga_census_schedule schedule = ga_census_schedule_create(&settings, 13);
    struct outcome outcome = {0};
    struct ga_census_moment now = {.heap_bytes = 10000000};
    for (now.time_us = life.step_us; now.time_us <= life.length_us; now.time_us += life.step_us) {
        now.heap_bytes += life.rise;
        if (!question(&schedule, now))
            continue;
        ga_census_schedule_advance(&schedule, now);
        schedule.pending++;
        ga_census_schedule_pay(&schedule, life.cost_us, now.heap_bytes);
        assert_in_range(schedule.spent_us, 0, 10 * SECOND + now.time_us / 100);
        if (now.time_us - outcome.last_us > outcome.widest_gap_us)
            outcome.widest_gap_us = now.time_us - outcome.last_us;
        outcome.last_us = now.time_us;
        outcome.censuses++;
    }
    return outcome;
}

static struct outcome by_default(struct life life) {
    return live(ga_settings_none(), ga_census_schedule_is_due, life);
}

static void gaps_grow_with_age_up_to_about_an_hour(void **state) {
    (void)state;
    struct outcome hour = by_default((struct life){HOUR, SECOND, 20000, 0});
    assert_in_range(hour.censuses, 65, 95);
    assert_in_range(hour.widest_gap_us, HOUR / 24, HOUR / 8);
    struct outcome month = by_default((struct life){720 * HOUR, 60 * SECOND, 20000, 0});
    assert_in_range(month.widest_gap_us, HOUR * 5 / 4, HOUR * 3 / 2 + 60 * SECOND);
}

static void a_rising_heap_brings_them_forward(void **state) {
    (void)state;
    unsigned level = by_default((struct life){HOUR, SECOND, 20000, 0}).censuses;
    assert_in_range(by_default((struct life){HOUR, SECOND, 20000, 1000000}).censuses, 2 * level,
                    4 * level);
}

static void costly_ones_grow_sparse_and_do_not_stop(void **state) {
    (void)state;
    struct outcome outcome = by_default((struct life){HOUR, SECOND, 2 * SECOND, 1000000});
    assert_in_range(outcome.censuses, 18, 23);
    assert_in_range(outcome.widest_gap_us, 0, HOUR / 12);
    assert_in_range(outcome.last_us, HOUR - HOUR / 12, HOUR);
}

static void settings_turn_them_off_and_force_them(void **state) {
    (void)state;
    struct life life = {60 * SECOND, SECOND, 20000, 0};
    assert_int_equal(live(with("GENAWARE_CENSUS_CPU=0"), ga_census_schedule_is_due, life).censuses,
                     0);
    assert_int_equal(live(with("GENAWARE_KEPT=1MB"), ga_census_schedule_is_due, life).censuses, 0);
    assert_int_equal(
        live(with("GENAWARE_CENSUS_CPU=0.1%"), ga_census_schedule_is_due, life).censuses, 3);
    assert_int_equal(live(ga_settings_none(), ga_census_schedule_is_overdue, life).censuses, 0);
    assert_in_range(live(with("GENAWARE_COLLECT=1"), ga_census_schedule_is_overdue, life).censuses,
                    15, 35);
}

static void a_budget_is_a_time_a_share_or_both(void **state) {
    (void)state;
    struct ga_cpu_budget budget = with("GENAWARE_CENSUS_CPU=30s+2.5%").census_cpu;
    assert_int_equal(budget.fixed_us, 30 * SECOND);
    assert_int_equal(budget.parts_per_million, 25000);
    struct ga_settings settings = ga_settings_none();
    struct ga_error error;
    assert_false(ga_settings_read(&settings, (char *[]){"GENAWARE_CENSUS_CPU=101%", NULL}, &error));
    assert_contains(error.text, "'101%' is no budget");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(gaps_grow_with_age_up_to_about_an_hour),
        cmocka_unit_test(a_rising_heap_brings_them_forward),
        cmocka_unit_test(costly_ones_grow_sparse_and_do_not_stop),
        cmocka_unit_test(settings_turn_them_off_and_force_them),
        cmocka_unit_test(a_budget_is_a_time_a_share_or_both),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
