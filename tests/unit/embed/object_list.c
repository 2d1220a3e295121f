#include "embed/object_list.h"
#include "support/test.h"

#define MOST_ENTRIES 60
#define ROUNDS 2000

static void add(struct ga_census *census, uint64_t address, uint64_t size) {
    struct ga_census_entry entry = {
        .address = address, .size = size, .type = (uint32_t)ga_census_count(census)};
    require(ga_census_add(census, &entry));
}

static bool overlap(const struct ga_census_entry *a, const struct ga_census_entry *b) {
    return a->address < b->address + b->size && b->address < a->address + a->size;
}

/* An entry's type is its number among those given. */
static void check_sorted(const struct ga_census *census, const struct ga_census_entry *given) {
    const struct ga_census_entry *entries = census->entries.bytes;
    for (size_t i = 0; i < ga_census_count(census); i++) {
        assert_int_equal(entries[i].address, given[entries[i].type].address);
        require(i == 0 || entries[i - 1].address < entries[i].address ||
                (entries[i - 1].address == entries[i].address &&
                 entries[i - 1].type < entries[i].type));
    }
}

static void check_kept(const struct ga_census *census, const struct ga_census_entry *given,
                       size_t count) {
    const struct ga_census_entry *entries = census->entries.bytes;
    bool kept[MOST_ENTRIES] = {0};
    for (size_t i = 0; i < ga_census_count(census); i++) {
        require(i == 0 || entries[i - 1].address + entries[i - 1].size <= entries[i].address);
        kept[entries[i].type] = true;
    }
    for (size_t i = 0; i < count; i++) {
        size_t overlaps = 0;
        for (size_t j = 0; j < count; j++)
            overlaps += overlap(&given[i], &given[j]);
        require(kept[i] || overlaps > 1);
    }
}

static void random_heaps_end_up_in_order_and_lose_only_what_overlaps(void **state) {
    (void)state;
    struct ga_random random = ga_random_seed(6);
    for (int round = 0; round < ROUNDS; round++) {
        struct ga_census census = {0};
        struct ga_census_entry given[MOST_ENTRIES] = {0};
        size_t count = ga_random_below(&random, MOST_ENTRIES);
        for (size_t i = 0; i < count; i++) {
            given[i].address = 8 + 8 * (uint64_t)ga_random_below(&random, 300);
            given[i].size = 1 + (uint64_t)ga_random_below(&random, 40);
            add(&census, given[i].address, given[i].size);
        }
        require(ga_census_sort(&census));
        assert_int_equal(ga_census_count(&census), count);
        check_sorted(&census, given);
        uint64_t dropped = ga_census_drop_overlaps(&census);
        assert_int_equal(dropped + ga_census_count(&census), count);
        check_kept(&census, given, count);
        ga_pages_free(&census.entries);
    }
}

static void one_wrong_size_loses_one_object(void **state) {
    (void)state;
    struct ga_census census = {0};
    for (uint64_t i = 1; i <= 100; i++)
        add(&census, 16 * i, i == 3 ? 1000000 : 16);
    require(ga_census_sort(&census));
    assert_int_equal(ga_census_drop_overlaps(&census), 1);
    ga_pages_free(&census.entries);
}

static void a_cycle_is_noticed_and_a_heap_reported_twice_is_not_one(void **state) {
    (void)state;
    for (uint64_t length = 1; length < 3000; length = 3 * length + 1) {
        struct ga_census census = {0};
        for (uint64_t i = 0; i < 500; i++)
            add(&census, 1000000 + 16 * i, 16);
        uint64_t steps = 0;
        for (; !ga_census_is_cycling(&census) && steps < 24 * length + 2000; steps++)
            add(&census, 16 + 16 * (steps % length), 16);
        require(ga_census_is_cycling(&census) && steps > 2 * length);
        ga_pages_free(&census.entries);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_heaps_end_up_in_order_and_lose_only_what_overlaps),
        cmocka_unit_test(one_wrong_size_loses_one_object),
        cmocka_unit_test(a_cycle_is_noticed_and_a_heap_reported_twice_is_not_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
