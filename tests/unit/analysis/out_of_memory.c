/* Every allocation of an analysis fails in turn. The linker sends them here with --wrap. */
#include "support/analyzed.h"
#include "support/random_heap.h"

static long allocations_left = -1;

static bool may_allocate(void) {
    return allocations_left < 0 || allocations_left-- > 0;
}

// NOLINTBEGIN(bugprone-reserved-identifier): the linker chooses these names.
void *__real_calloc(size_t count, size_t size);
void *__wrap_calloc(size_t count, size_t size);
void *__real_reallocarray(void *items, size_t count, size_t size);
void *__wrap_reallocarray(void *items, size_t count, size_t size);

void *__wrap_calloc(size_t count, size_t size) {
    return may_allocate() ? __real_calloc(count, size) : NULL;
}

void *__wrap_reallocarray(void *items, size_t count, size_t size) {
    return may_allocate() ? __real_reallocarray(items, count, size) : NULL;
}
// NOLINTEND(bugprone-reserved-identifier)

static void running_out_of_memory_anywhere_is_an_error(void **state) {
    struct ga_analyzed *t = *state;
    struct ga_random random = ga_random_seed(5);
    for (int round = 0; round < 4; round++) {
        struct ga_heap *heap = ga_random_heap(&t->builder, &random, 200);
        long allowed = 0;
        for (bool refused = true; refused; allowed++) {
            struct ga_error error;
            allocations_left = allowed;
            bool ok = ga_analysis_run(heap, &t->analysis, &error);
            refused = allocations_left < 0;
            allocations_left = -1;
            assert_int_equal(ok, !refused);
            if (!ok)
                assert_contains(error.text, "memory");
            ga_analysis_free(&t->analysis);
        }
        assert_true(allowed > 20);
        ga_analyzed_free(t);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ga_analyzed_test(running_out_of_memory_anywhere_is_an_error),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
