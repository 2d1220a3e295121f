#include "graph/heap.h"
#include "support/test.h"

#define OBJECTS_MAX 300

static ga_object_id find_naively(const struct ga_heap *heap, uint64_t address, bool inside) {
    for (ga_object_id id = 0; id < heap->object_count; id++) {
        if (address - heap->plain_addresses[id] < (inside ? ga_heap_size(heap, id) : 1))
            return id;
    }
    return GA_NONE;
}

/* Mostly small, with some large enough to cover many blocks. */
static uint64_t random_length(struct ga_random *random) {
    uint32_t bits = ga_random_below(random, 8) ? 6 : 1 + ga_random_below(random, 44);
    return ga_random_next(random) >> (64 - bits);
}

static void check_around(const struct ga_heap *heap, uint64_t start, uint64_t size) {
    const struct ga_addresses *addresses = &heap->addresses;
    const uint64_t targets[] = {
        0,         start - 1, start, start + 1, start + size / 2, start + size - 1, start + size,
        UINT64_MAX};
    ga_object_id batch[GA_COUNT_OF(targets)];
    ga_addresses_find_batch(addresses, targets, GA_COUNT_OF(targets), batch);
    for (size_t i = 0; i < GA_COUNT_OF(targets); i++) {
        ga_object_id exact = find_naively(heap, targets[i], false);
        assert_int_equal(ga_addresses_find(addresses, targets[i]), exact);
        assert_int_equal(batch[i], exact);
        assert_int_equal(ga_heap_find_container(heap, targets[i]),
                         find_naively(heap, targets[i], true));
    }
}

static void agrees_with_a_naive_search(void **state) {
    (void)state;
    struct ga_random random = ga_random_seed(1);
    uint64_t starts[OBJECTS_MAX];
    uint64_t sizes[OBJECTS_MAX];
    for (uint32_t count = 0; count < OBJECTS_MAX; count += 1 + count / 16) {
        uint64_t end = 0;
        for (uint32_t id = 0; id < count; id++) {
            starts[id] = end + (ga_random_below(&random, 2) ? random_length(&random) : 0);
            /* Half of the heaps are aligned throughout, and the others only at first. */
            if (count % 2 == 0 || id < count / 2)
                starts[id] = (starts[id] + 7) / 8 * 8;
            sizes[id] = 1 + random_length(&random);
            end = starts[id] + sizes[id];
        }
        struct ga_heap heap = {.object_count = count, .plain_addresses = starts};
        require(ga_sizes_new(&heap.size, count));
        for (uint32_t id = 0; id < count; id++) {
            ga_sizes_set(&heap.size, id, sizes[id]);
            require(ga_addresses_add(&heap.addresses, starts[id]));
        }
        check_around(&heap, end, 64);
        for (uint32_t id = 0; id < count; id++) {
            uint64_t list[OBJECTS_MAX];
            check_around(&heap, starts[id], sizes[id]);
            ga_addresses_list(&heap.addresses, id, count - id, list);
            assert_memory_equal(list, starts + id, (count - id) * sizeof *list);
        }
        ga_addresses_free(&heap.addresses);
        ga_sizes_free(&heap.size);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(agrees_with_a_naive_search)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
