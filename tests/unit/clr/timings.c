#include "clr/profiler/timings.h"
#include "support/test.h"

static struct ga_pause_split split(struct ga_clr_timings timings, uint64_t gen, uint64_t promoted) {
    struct ga_collection collection = {.gen = gen, .pause_us = 10000, .promoted_bytes = promoted};
    struct ga_pause_split result = ga_clr_timings_split(&timings, &collection, 0);
    uint64_t sum = 0;
    for (int cause = 0; cause < GA_PAUSE_CAUSE_COUNT; cause++)
        sum += result.us[cause];
    assert_int_equal(sum, collection.pause_us);
    return result;
}

static void survivors_get_only_the_time_that_they_can_explain(void **state) {
    (void)state;
    struct ga_clr_timings much = {.older = 8000, .older_bytes = 4000000};
    struct ga_clr_timings little = {.older = 8000, .older_bytes = 24};
    assert_int_equal(split(much, 0, 4000000).us[GA_PAUSE_PROMOTION], 10000);
    assert_int_equal(split(little, 0, 24).us[GA_PAUSE_SCANNED_ARRAY], 8000);
    assert_int_equal(split((struct ga_clr_timings){0}, 0, 1000).us[GA_PAUSE_UNEXPLAINED], 9990);
}

static void the_causes_add_up_to_the_pause_whatever_the_runtime_says(void **state) {
    (void)state;
    struct ga_clr_timings wild = {3000, UINT32_MAX, 0, UINT32_MAX, 0, UINT32_MAX, 1, UINT32_MAX};
    assert_int_equal(split(wild, 1, 0).us[GA_PAUSE_SUSPENSION], 3000);
    assert_int_equal(split(wild, GA_GEN_OLDEST, 0).us[GA_PAUSE_FULL_COLLECTION], 7000);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(survivors_get_only_the_time_that_they_can_explain),
        cmocka_unit_test(the_causes_add_up_to_the_pause_whatever_the_runtime_says),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
