/* The rule for leaks, on generated series. docs/leaks.md gives the rates that this prints. */
#include "analysis/trends/growth.h"

#include "base/array.h"
#include "support/test.h"

#include <math.h>

#define MB 1e6
#define RUNS 1000
#define MOST_POINTS 200
#define END_US 600e6

/* A holder's life, with `x` from 0 at the start to 1 at the end. */
struct life {
    struct ga_random *random;
    double size;
    double settled; /* when it stops filling */
    double period;
    double phase;
};

typedef double shape(const struct life *life, double x);

static double between(struct ga_random *random, double low, double high) {
    return low + (high - low) * ga_random_below(random, 1U << 30) / (1U << 30);
}

static double lesser(double a, double b) {
    return a < b ? a : b;
}

static double cycle(const struct life *life, double x) {
    double turns = x / life->period + life->phase;
    return turns - (double)(uint64_t)turns;
}

static double filling_cache(const struct life *life, double x) {
    return life->size * lesser(x / life->settled, 1);
}

static double late_cache(const struct life *life, double x) {
    double start = life->settled * life->phase;
    return x < start ? 0 : life->size * lesser((x - start) / (life->settled - start), 1);
}

static double saturating_cache(const struct life *life, double x) {
    return life->size * (1 - exp(-4 * x / life->settled));
}

static double expiring_cache(const struct life *life, double x) {
    return filling_cache(life, x) * between(life->random, 0.85, 1.15);
}

static double compacted_cache(const struct life *life, double x) {
    return filling_cache(life, x) * (x < life->settled ? 1 : 1 - cycle(life, x) / 4);
}

static double bursts(const struct life *life, double x) {
    (void)x;
    return between(life->random, 0, 1) < 0.25 ? between(life->random, 0, life->size) : 0;
}

static double batches(const struct life *life, double x) {
    return life->size * cycle(life, x);
}

static double reloads(const struct life *life, double x) {
    return life->size * (cycle(life, x) < 0.2 ? 1 + 5 * cycle(life, x) : 1);
}

static double pool(const struct life *life, double x) {
    return life->size * floor(8 * sqrt(lesser(x / life->settled, 1))) / 8;
}

static double daily_cycle(const struct life *life, double x) {
    return life->size * (1.1 + sin(2 * M_PI * (x / (2 * life->period) + life->phase)));
}

static double steady_leak(const struct life *life, double x) {
    return life->size * x;
}

static double small_leak(const struct life *life, double x) {
    return life->size + 3 * MB * x;
}

static double late_leak(const struct life *life, double x) {
    return x < life->settled ? 0 : life->size * (x - life->settled) / (1 - life->settled);
}

static double leak_after_loading(const struct life *life, double x) {
    return life->size * (lesser(20 * x, 1) + x / 2);
}

static double noisy_leak(const struct life *life, double x) {
    return life->size * (x + between(life->random, 0, 0.1));
}

static double leak_in_clumps(const struct life *life, double x) {
    return life->size * floor(x / life->period + life->phase) * life->period;
}

static double leak_on_sawtooth(const struct life *life, double x) {
    return life->size * (x + cycle(life, x) * life->settled / 2);
}

/* As the schedule spaces them, from a start that leaves about `count` points. The process speeds up
 * or slows down, by as much as 2 to 1 from the first half of its time to the second. */
static size_t sample(struct ga_random *random, shape *bytes_at, size_t count,
                     struct ga_point *points) {
    struct life life = {random, between(random, 10 * MB, 200 * MB), between(random, 0.1, 0.7),
                        between(random, 0.03, 0.2), between(random, 0, 0.9)};
    double bend = between(random, -0.33, 0.33);
    size_t n = 0;
    for (double t = pow(12.0 / 13, (double)count); t <= 1 && n < MOST_POINTS; n++) {
        double x = t - 2 * bend * t * (1 - t);
        uint64_t bytes = (uint64_t)bytes_at(&life, x);
        points[n] = (struct ga_point){(uint64_t)(t * END_US), (uint64_t)(x * 1e12), bytes, bytes};
        t *= 1 + between(random, 0.5, 1.5) / 12;
    }
    return n;
}

struct kind {
    const char *name;
    shape *bytes_at;
    unsigned most_wrong; /* of RUNS */
};

static void assert_rates(const struct kind *kinds, size_t count, size_t censuses, bool leaks) {
    struct ga_random random = ga_random_seed(13);
    bool passes = true;
    for (const struct kind *kind = kinds; kind < kinds + count; kind++) {
        unsigned wrong = 0;
        unsigned undecided = 0;
        for (int run = 0; run < RUNS; run++) {
            struct ga_point points[MOST_POINTS];
            size_t n = sample(&random, kind->bytes_at, censuses, points);
            enum ga_course course = ga_growth_judge(points, n, 2).course;
            undecided += course == GA_COURSE_RECENT;
            wrong += course != GA_COURSE_RECENT && (course == GA_COURSE_STEADY) != leaks;
        }
        print_message("%s, %zu censuses: %u wrong and %u undecided of %d\n", kind->name, censuses,
                      wrong, undecided, RUNS);
        passes &= wrong <= kind->most_wrong;
    }
    assert_true(passes);
}

static void healthy_holders_are_seldom_called_leaks(void **state) {
    (void)state;
    static const struct kind kinds[] = {
        {"a cache that fills", filling_cache, 2},
        {"a cache that fills late", late_cache, 5},
        {"a cache that saturates", saturating_cache, 8},
        {"a cache that expires", expiring_cache, 40},
        {"a cache that is compacted", compacted_cache, 8},
        {"bursts", bursts, 5},
        {"batches", batches, 5},
        {"reloads", reloads, 5},
        {"a pool", pool, 30},
        {"a daily cycle", daily_cycle, 5},
    };
    assert_rates(kinds, GA_COUNT_OF(kinds), 50, false);
    assert_rates(kinds, GA_COUNT_OF(kinds), 20, false);
}

static void leaks_are_seldom_missed(void **state) {
    (void)state;
    static const struct kind kinds[] = {
        {"a steady leak", steady_leak, 0},
        {"a small leak", small_leak, 0},
        {"a late leak", late_leak, 15},
        {"a leak after loading", leak_after_loading, 0},
        {"a noisy leak", noisy_leak, 8},
        {"a leak in clumps", leak_in_clumps, 8},
        {"a leak on a sawtooth", leak_on_sawtooth, 120},
    };
    assert_rates(kinds, GA_COUNT_OF(kinds), 50, true);
    assert_rates(kinds, GA_COUNT_OF(kinds), 20, true);
}

/* Megabytes, a second apart, with the same work in each second. */
#define JUDGE(...)                                                                                 \
    judge((const double[]){__VA_ARGS__}, sizeof((const double[]){__VA_ARGS__}) / sizeof(double), 0)

/* With `capacity`, they are the filled part of one array, which doubles from that size. */
static struct ga_growth judge(const double *megabytes, size_t count, double capacity) {
    struct ga_point points[MOST_POINTS];
    for (size_t i = 0; i < count; i++) {
        while (capacity > 0 && capacity < megabytes[i])
            capacity *= 2;
        points[i] = (struct ga_point){(i + 1) * 1000000, i + 1,
                                      (uint64_t)((capacity > 0 ? capacity : megabytes[i]) * MB),
                                      (uint64_t)(megabytes[i] * MB)};
    }
    return ga_growth_judge(points, count, 2);
}

static void growth_is_measured_without_start_up(void **state) {
    (void)state;
    struct ga_growth growth = JUDGE(0, 100, 102, 104, 106, 108, 110, 112, 114, 116, 118, 120);
    assert_int_equal(growth.course, GA_COURSE_STEADY);
    assert_int_equal(growth.since, 1);
    assert_int_equal(growth.grown_bytes, 20 * MB);
    assert_in_range(growth.bytes_per_hour, 7199 * MB, 7200 * MB);
}

static void each_course_has_its_series(void **state) {
    (void)state;
    assert_int_equal(ga_growth_judge(NULL, 0, 2).course, GA_COURSE_TOO_FEW);
    assert_int_equal(JUDGE(1, 2, 3, 4, 5).course, GA_COURSE_TOO_FEW);
    assert_int_equal(JUDGE(1, 2, 3, 4, 5, 6).course, GA_COURSE_STEADY);
    assert_int_equal(JUDGE(1, 1, 1, 1, 1, 1, 1, 1, 1, 3, 5, 7).course, GA_COURSE_RECENT);
    assert_int_equal(JUDGE(1, 9, 2, 8, 1, 7, 2, 9, 1, 8, 3, 1).course, GA_COURSE_VARIES);
    struct ga_growth flat = JUDGE(10, 20, 30, 38, 38, 38, 38, 38, 38);
    assert_int_equal(flat.course, GA_COURSE_FLAT);
    assert_int_equal(flat.since, 3);
    assert_int_equal(flat.grown_bytes, 0);
}

static void less_than_a_megabyte_is_no_leak(void **state) {
    (void)state;
    assert_int_equal(JUDGE(5, 5.1, 5.2, 5.3, 5.4, 5.5, 5.6, 5.7, 5.8, 5.9).course,
                     GA_COURSE_SLIGHT);
}

static void a_steady_rise_that_has_ended_is_no_leak(void **state) {
    (void)state;
    assert_int_equal(JUDGE(2, 4, 6, 8, 10, 12, 14, 16, 18, 20, 22, 24, 26, 28, 28, 28).course,
                     GA_COURSE_FLAT);
}

static void a_queue_that_drains_at_the_end_is_no_leak(void **state) {
    (void)state;
    double megabytes[40] = {0};
    static const double end[] = {3.4, 5, 8.5, 10, 12.4, 14.9, 17.4, 11.8, 6.2, 1.3};
    memcpy(&megabytes[GA_COUNT_OF(megabytes) - GA_COUNT_OF(end)], end, sizeof end);
    assert_int_equal(judge(megabytes, GA_COUNT_OF(megabytes), 0).course, GA_COURSE_VARIES);
}

static void a_leak_is_not_cleared_by_the_end_of_one_of_its_threads(void **state) {
    (void)state;
    assert_int_equal(JUDGE(5, 10, 15, 20, 25, 30, 35, 40, 45, 50, 55, 60, 65, 70, 78, 48).course,
                     GA_COURSE_STEADY);
}

static void noise_is_not_the_first_of_two_rises(void **state) {
    (void)state;
    assert_int_not_equal(JUDGE(0.7, 0.7, 0.7, 0.7, 0.7, 0.7, 0.71, 0.72, 2.5, 6).course,
                         GA_COURSE_STEADY);
}

static void what_is_let_go_at_exit_is_still_a_leak(void **state) {
    (void)state;
    double megabytes[40] = {0};
    for (size_t i = 0; i + 1 < GA_COUNT_OF(megabytes); i++)
        megabytes[i] = (double)i;
    assert_int_equal(judge(megabytes, GA_COUNT_OF(megabytes), 0).course, GA_COURSE_STEADY);
}

static void an_array_leaks_if_it_doubles_but_not_if_it_only_fills(void **state) {
    (void)state;
    static const double filled[] = {2, 4, 6, 8, 10, 12, 14, 16, 18, 20, 22, 24, 26, 28, 30};
    assert_int_equal(judge(filled, GA_COUNT_OF(filled), 1).course, GA_COURSE_STEADY);
    assert_int_equal(judge(filled, GA_COUNT_OF(filled), 32).course, GA_COURSE_FLAT);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(healthy_holders_are_seldom_called_leaks),
        cmocka_unit_test(leaks_are_seldom_missed),
        cmocka_unit_test(growth_is_measured_without_start_up),
        cmocka_unit_test(each_course_has_its_series),
        cmocka_unit_test(less_than_a_megabyte_is_no_leak),
        cmocka_unit_test(a_steady_rise_that_has_ended_is_no_leak),
        cmocka_unit_test(a_queue_that_drains_at_the_end_is_no_leak),
        cmocka_unit_test(a_leak_is_not_cleared_by_the_end_of_one_of_its_threads),
        cmocka_unit_test(noise_is_not_the_first_of_two_rises),
        cmocka_unit_test(what_is_let_go_at_exit_is_still_a_leak),
        cmocka_unit_test(an_array_leaks_if_it_doubles_but_not_if_it_only_fills),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
