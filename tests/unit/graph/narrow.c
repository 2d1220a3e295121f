#include "graph/narrow.h"
#include "support/test.h"

#define COUNT 500

static void ids_keep_their_values_as_the_column_widens(void **state) {
    (void)state;
    struct ga_ids ids;
    require(ga_ids_new(&ids, COUNT, 0));
    for (uint32_t i = 0; i < COUNT; i += 2)
        ga_ids_set(&ids, i, UINT16_MAX - 1 - i);
    assert_false(ids.is_wide);
    ga_ids_set(&ids, 1, UINT16_MAX);
    ga_ids_set(&ids, 3, GA_NONE - 1);
    assert_int_equal(ga_ids_get(&ids, 1), UINT16_MAX);
    assert_int_equal(ga_ids_get(&ids, 3), GA_NONE - 1);
    for (uint32_t i = 4; i < COUNT; i++)
        assert_int_equal(ga_ids_get(&ids, i), i % 2 ? GA_NONE : UINT16_MAX - 1 - i);
    ga_ids_free(&ids);
}

static void sizes_are_exact_on_both_sides_of_two_bytes(void **state) {
    (void)state;
    static const uint64_t values[] = {UINT16_MAX - 1, UINT16_MAX, UINT16_MAX + 1, 1ULL << 61, 0};
    struct ga_sizes sizes;
    require(ga_sizes_new(&sizes, 2));
    for (size_t i = 0; i < sizeof values / sizeof values[0]; i++) {
        ga_sizes_set(&sizes, 1, values[i]);
        assert_int_equal(ga_sizes_get(&sizes, 1), values[i]);
        ga_sizes_add(&sizes, 1, 1);
        assert_int_equal(ga_sizes_get(&sizes, 1), values[i] + 1);
        assert_int_equal(ga_sizes_get(&sizes, 0), 0);
    }
    ga_sizes_free(&sizes);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ids_keep_their_values_as_the_column_widens),
        cmocka_unit_test(sizes_are_exact_on_both_sides_of_two_bytes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
