/* glibc's headers, built by hand. */
#include "capture/memory/malloc_heaps.h"
#include "arch/arch.h"
#include "arch/glibc.h"
#include "base/array.h"
#include "support/test.h"

#define WORDS (2 * GA_SMALLEST_PAGE_SIZE / sizeof(uint64_t))

static _Alignas(4096) uint64_t memory[WORDS];

/* In use: 48 and 1,024 bytes. Free: 512 between them, and the rest. */
static struct ga_malloc_heaps read_with_second_size(uint64_t size) {
    struct ga_malloc_heaps heaps = {0};
    memory[1] = 48 | GA_GLIBC_PREVIOUS_IS_USED;
    memory[1 + 48 / 8] = size | GA_GLIBC_PREVIOUS_IS_USED;
    memory[1 + 560 / 8] = 1024;
    memory[1 + 1584 / 8] = (sizeof memory - 1584) | GA_GLIBC_PREVIOUS_IS_USED;
    ga_malloc_heaps_read_main(&heaps, (uint64_t)memory, (uint64_t)(memory + WORDS));
    return heaps;
}

static void chunks_are_used_or_free(void **state) {
    (void)state;
    struct ga_malloc_heaps heaps = read_with_second_size(512);
    assert_int_equal(heaps.used, 48 + 1024);
    assert_int_equal(heaps.free, sizeof memory - heaps.used);
    assert_non_null(ga_malloc_heaps_find(&heaps, (uint64_t)memory + 560 + GA_GLIBC_HEADER));
    assert_null(ga_malloc_heaps_find(&heaps, (uint64_t)memory + 48 + GA_GLIBC_HEADER));
    ga_pages_free(&heaps.blocks);
}

static void a_heap_that_does_not_add_up_is_not_believed(void **state) {
    (void)state;
    static const uint64_t sizes[] = {0, 8, 528, sizeof memory, (uint64_t)0 - 48};
    for (size_t i = 0; i < GA_COUNT_OF(sizes); i++) {
        struct ga_malloc_heaps heaps = read_with_second_size(sizes[i]);
        assert_int_equal(heaps.unread, sizeof memory);
        assert_int_equal(heaps.used + heaps.free + heaps.blocks.length, 0);
        ga_pages_free(&heaps.blocks);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(chunks_are_used_or_free),
        cmocka_unit_test(a_heap_that_does_not_add_up_is_not_believed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
