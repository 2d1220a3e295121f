#include "embed/object_list.h"
#include "support/test.h"

#define MOST_ENTRIES 60
#define ROUNDS 2000

static void add(struct ga_object_list *objects, uint64_t address, uint64_t size) {
    struct ga_object_list_entry entry = {
        .address = address, .size = size, .type = (uint32_t)ga_object_list_count(objects)};
    require(ga_object_list_add(objects, &entry));
}

static bool overlap(const struct ga_object_list_entry *a, const struct ga_object_list_entry *b) {
    return a->address < b->address + b->size && b->address < a->address + a->size;
}

/* An entry's type is its number among those given. */
static void check_sorted(const struct ga_object_list *objects,
                         const struct ga_object_list_entry *given) {
    const struct ga_object_list_entry *entries = objects->entries.bytes;
    for (size_t i = 0; i < ga_object_list_count(objects); i++) {
        assert_int_equal(entries[i].address, given[entries[i].type].address);
        require(i == 0 || entries[i - 1].address < entries[i].address ||
                (entries[i - 1].address == entries[i].address &&
                 entries[i - 1].type < entries[i].type));
    }
}

static void check_kept(const struct ga_object_list *objects,
                       const struct ga_object_list_entry *given, size_t count) {
    const struct ga_object_list_entry *entries = objects->entries.bytes;
    bool kept[MOST_ENTRIES] = {0};
    for (size_t i = 0; i < ga_object_list_count(objects); i++) {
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
        struct ga_object_list objects = {0};
        struct ga_object_list_entry given[MOST_ENTRIES] = {0};
        size_t count = ga_random_below(&random, MOST_ENTRIES);
        for (size_t i = 0; i < count; i++) {
            given[i].address = 8 + 8 * (uint64_t)ga_random_below(&random, 300);
            given[i].size = 1 + (uint64_t)ga_random_below(&random, 40);
            add(&objects, given[i].address, given[i].size);
        }
        require(ga_object_list_sort(&objects));
        assert_int_equal(ga_object_list_count(&objects), count);
        check_sorted(&objects, given);
        uint64_t dropped = ga_object_list_drop_overlaps(&objects);
        assert_int_equal(dropped + ga_object_list_count(&objects), count);
        check_kept(&objects, given, count);
        ga_pages_free(&objects.entries);
    }
}

static void one_wrong_size_loses_one_object(void **state) {
    (void)state;
    struct ga_object_list objects = {0};
    for (uint64_t i = 1; i <= 100; i++)
        add(&objects, 16 * i, i == 3 ? 1000000 : 16);
    require(ga_object_list_sort(&objects));
    assert_int_equal(ga_object_list_drop_overlaps(&objects), 1);
    ga_pages_free(&objects.entries);
}

static void a_cycle_is_noticed_and_a_heap_reported_twice_is_not_one(void **state) {
    (void)state;
    for (uint64_t length = 1; length < 3000; length = 3 * length + 1) {
        struct ga_object_list objects = {0};
        for (uint64_t i = 0; i < 500; i++)
            add(&objects, 1000000 + 16 * i, 16);
        uint64_t steps = 0;
        for (; !ga_object_list_is_cycling(&objects) && steps < 24 * length + 2000; steps++)
            add(&objects, 16 + 16 * (steps % length), 16);
        require(ga_object_list_is_cycling(&objects) && steps > 2 * length);
        ga_pages_free(&objects.entries);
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
