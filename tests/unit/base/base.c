#include "base/names.h"
#include "base/reader.h"
#include "base/text.h"
#include "base/units.h"
#include "support/test.h"

static void sizes_read_as_people_type_them(void **state) {
    (void)state;
    static const struct {
        const char *text;
        uint64_t bytes;
    } cases[] = {
        {"1500000", 1500000},  {"1_500_000", 1500000}, {"1,500,000", 1500000},
        {"1.5MB", 1500000},    {"1.5 mb", 1500000},    {"4MiB", 4194304},
        {"0x16E360", 1500000}, {" 256KB\r", 256000},   {"\"2GB\"", 2000000000},
        {"1,500", 1500},       {".5k", 500},           {"0", 0},
        {"100B", 100},
    };
    for (size_t i = 0; i < GA_COUNT_OF(cases); i++) {
        struct ga_error error;
        uint64_t bytes = 1;
        assert_ok(ga_units_parse_size(cases[i].text, &bytes, &error), error);
        assert_int_equal(bytes, cases[i].bytes);
    }
}

static void bad_sizes_name_the_cause(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"16E360", "1,500,000 (write 0x16E360), or decimal for 16 x 10^360"},
        {"1,5MB", "write 1.5MB or 15MB"},
        {"1,500MB", "write 1.500MB or 1500MB"},
        {"3FF", "write 0x3FF"},
        {"", "not a size"},
        {"-1", "not a size"},
        {"1.5", "not a size"},
        {"1.000", "not a size"},
        {"1.2.3MB", "not a size"},
        {"5 parsecs", "not a size"},
        {"MB", "not a size"},
        {"99999999999TB", "too large"},
        {"1,00,0", "not a size"},
    };
    for (size_t i = 0; i < GA_COUNT_OF(cases); i++) {
        struct ga_error error;
        uint64_t bytes;
        assert_false(ga_units_parse_size(cases[i][0], &bytes, &error));
        assert_contains(error.text, cases[i][1]);
    }
}

static void times_need_a_unit(void **state) {
    (void)state;
    struct ga_error error;
    uint64_t time = 0;
    assert_ok(ga_units_parse_time("500us", &time, &error), error);
    assert_int_equal(time, 500);
    assert_ok(ga_units_parse_time("1.5 m", &time, &error), error);
    assert_int_equal(time, 90000000);
    assert_false(ga_units_parse_time("20", &time, &error));
    assert_contains(error.text, "write 20ms or 20s");
}

static void figures_have_three_digits(void **state) {
    (void)state;
    assert_string_equal(ga_units_size(999).text, "999 B");
    assert_string_equal(ga_units_size(1056032).text, "1.06 MB");
    assert_string_equal(ga_units_size(999500).text, "1.00 MB");
    assert_string_equal(ga_units_size(9996).text, "10.0 KB");
    assert_string_equal(ga_units_size(256000).text, "256 KB");
    assert_string_equal(ga_units_time(12500).text, "12.5 ms");
    assert_string_equal(ga_units_count(UINT64_MAX).text, "18,446,744,073,709,551,615");
}

static void map_agrees_with_an_array(void **state) {
    (void)state;
    struct ga_random random = ga_random_seed(1);
    struct ga_map map = {0};
    uint32_t expected[500];
    memset(expected, 0xFF, sizeof expected);
    for (uint32_t i = 0; i < 2000; i++) {
        uint64_t key = ga_random_below(&random, 500);
        assert_int_equal(ga_map_get(&map, key << 40), expected[key]);
        assert_true(ga_map_put(&map, key << 40, i));
        expected[key] = i;
    }
    ga_map_free(&map);
}

static void equal_names_are_one_pointer(void **state) {
    (void)state;
    struct ga_names names = {0};
    struct ga_text text = {0};
    ga_text_format(&text, "Shop.%s", "Rows");
    ga_text_truncate(&text, 8);
    const char *name = ga_names_add(&names, ga_text_string(&text));
    assert_ptr_equal(name, ga_names_format(&names, "%s.Row", "Shop"));
    assert_ptr_not_equal(name, ga_names_add_bytes(&names, "Shop.Row", 4));
    ga_text_free(&text);
    ga_names_free(&names);
}

/* The decoder takes another path when few bytes are left. */
static void varints_read_alike_at_any_distance_from_the_end(void **state) {
    (void)state;
    for (unsigned bit = 0; bit < 64; bit++) {
        uint64_t value = (uint64_t)1 << bit | 0x5A5A5A5A5A5A5A5AU >> (63 - bit);
        uint8_t bytes[20];
        memset(bytes, 0xFF, sizeof bytes);
        size_t size = bit / 7 + 1;
        for (size_t i = 0; i < size; i++)
            bytes[i] = (value >> 7 * i & 0x7F) | (i + 1 < size ? 0x80 : 0);
        for (size_t length = 0; length <= sizeof bytes; length++) {
            struct ga_reader reader = ga_reader_over(bytes, length);
            assert_int_equal(ga_reader_varint(&reader), length < size ? 0 : value);
            assert_ptr_equal(reader.problem, length < size ? ga_reader_truncated : NULL);
            assert_int_equal(reader.position, length < size ? length : size);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sizes_read_as_people_type_them),
        cmocka_unit_test(bad_sizes_name_the_cause),
        cmocka_unit_test(times_need_a_unit),
        cmocka_unit_test(figures_have_three_digits),
        cmocka_unit_test(map_agrees_with_an_array),
        cmocka_unit_test(varints_read_alike_at_any_distance_from_the_end),
        cmocka_unit_test(equal_names_are_one_pointer),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
