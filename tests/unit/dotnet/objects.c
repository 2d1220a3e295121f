#include "support/clr_heap.h"
#include "support/test.h"

#define CAPACITY ((size_t)8 * 1024 * 1024)

static int create(void **state) {
    static struct ga_clr_heap heap;
    ga_clr_heap_create(&heap, CAPACITY);
    *state = &heap;
    return 0;
}

static int destroy(void **state) {
    ga_clr_heap_free(*state);
    return 0;
}

/* Starts a region that will end where memory does. */
static void leave_room(struct ga_clr_heap *heap, uint64_t bytes) {
    heap->region = (struct ga_spool_region){.start = GA_CLR_HEAP_OBJECTS + CAPACITY - bytes};
}

static const char *walked(struct ga_clr_heap *heap) {
    assert_ok(ga_clr_heap_walk(heap), heap->error);
    return ga_text_string(&heap->text);
}

static void assert_refused(struct ga_clr_heap *heap) {
    assert_false(ga_clr_heap_walk(heap));
    assert_contains(heap->error.text, "no valid object");
}

static void every_shape_has_its_size_and_its_references(void **state) {
    struct ga_clr_heap *heap = *state;
    leave_room(heap, 344);
    ga_clr_heap_add_every_shape(heap);
    assert_string_equal(walked(heap), "0+24 type 0:\n"
                                      "24+56 type 1: 16=16 32=32\n"
                                      "80+32 type 2:\n"
                                      "152+40 type 3: 16=16 24=24\n"
                                      "192+24 type 3:\n"
                                      "216+104 type 4: 24=24 32=32 48=48 64=64 72=72 88=88\n"
                                      "320+24 type 4:\n");
}

static void values_are_bounded_and_what_is_left_out_is_counted(void **state) {
    struct ga_clr_heap *heap = *state;
    ga_clr_class string = ga_clr_heap_add_class(heap, 22, 2, NULL, 0);
    ga_clr_class numbers = ga_clr_heap_add_class(heap, 24, 4, NULL, 0);
    ga_clr_heap_add_object(heap, string, 32, 3);
    ga_clr_heap_add_object(heap, string, 2024, 1000);
    ga_clr_heap_add_object(heap, numbers, 4024, 1000);
    ga_clr_heap_add_object(heap, ga_clr_heap_add_class(heap, 5000, 0, NULL, 0), 5000, 0);
    heap->value_limit = 1 << 20;
    assert_contains(walked(heap), "0:12 32:518 2056:48 6080:1024 and 0 left out\n");
    heap->value_limit = 100;
    assert_contains(walked(heap), "0:12 32:518 and 2 left out\n");
    heap->region.space = GA_SPACE_LARGE;
    assert_contains(walked(heap), "6080:1024 and 0 left out\n");
}

static void the_memory_of_another_process_gives_the_same(void **state) {
    struct ga_clr_heap *heap = *state;
    ga_clr_heap_add_every_shape(heap);
    char *in_place = strdup(walked(heap));
    heap->is_copied = true;
    assert_string_equal(walked(heap), in_place);
    free(in_place);
}

static void a_class_that_is_no_table_fails_the_walk(void **state) {
    struct ga_clr_heap *heap = *state;
    const ga_clr_class classes[] = {0,
                                    8,
                                    GA_CLR_HEAP_TABLES - 64,
                                    GA_CLR_HEAP_TABLES + GA_CLR_HEAP_TABLES_SIZE - 8,
                                    UINT64_MAX,
                                    ga_clr_heap_add_class(heap, 0, 0, NULL, 0)};
    for (size_t i = 0; i < GA_COUNT_OF(classes); i++) {
        leave_room(heap, 24);
        ga_clr_heap_add_object(heap, classes[i], 24, 0);
        assert_refused(heap);
    }
}

static void an_object_that_passes_the_end_of_its_region_fails_the_walk(void **state) {
    struct ga_clr_heap *heap = *state;
    ga_clr_class bytes = ga_clr_heap_add_class(heap, 24, 1, NULL, 0);
    leave_room(heap, 32);
    ga_clr_heap_add_object(heap, bytes, 32, 9);
    assert_refused(heap);

    /* Not even its length is there. */
    leave_room(heap, 8);
    heap->region.length = 8;
    *(uint64_t *)heap->region.start = bytes;
    assert_refused(heap);
}

static void a_descriptor_that_leads_outside_its_object_fails_the_walk(void **state) {
    struct ga_clr_heap *heap = *state;
    static const struct {
        uint16_t component_size;
        int64_t words[3];
    } cases[] = {
        {0, {1, 8, 4096}},                   /* a run that is too long */
        {0, {1, 4096, -24}},                 /* one that starts past the end */
        {0, {1, -8000000, 8000000}},         /* or before the object */
        {0, {1, 8, -4096}},                  /* a negative length */
        {0, {1, 12, -16}},                   /* an odd offset */
        {0, {1000000, 8, -24}},              /* more runs than memory */
        {8, {INT64_MIN, 16, 1}},             /* the same for structs */
        {8, {-1, 16, 0}},                    /* a pattern that gets nowhere */
        {8, {-1, 16, 1000}},                 /* one that is larger than an element */
        {16, {-1, 40, 2}},                   /* one that starts too late */
        {16, {-1, 0, 1 | (int64_t)8 << 32}}, /* or too early */
    };
    for (size_t i = 0; i < GA_COUNT_OF(cases); i++) {
        uint64_t size = 32 + (uint64_t)4 * cases[i].component_size;
        leave_room(heap, size);
        ga_clr_class class =
            ga_clr_heap_add_class(heap, 32, cases[i].component_size, cases[i].words, 3);
        ga_clr_heap_add_object(heap, class, size, 4);
        assert_refused(heap);
    }

    /* Nothing is mapped below the first table. */
    ((struct ga_clr_method_table *)heap->root)->flags = GA_CLR_HAS_REFERENCES;
    leave_room(heap, 24);
    ga_clr_heap_add_object(heap, heap->root, 24, 0);
    assert_refused(heap);
}

static void a_large_array_is_full_up_to_its_count_or_its_zeros(void **state) {
    struct ga_clr_heap *heap = *state;
    ga_clr_class list = ga_clr_heap_add_class(heap, 32, 0, (int64_t[]){1, 8, 8 - 32}, 3);
    ga_clr_registry_add_counted(&heap->registry, list, (struct ga_clr_counted_class){8, 16, 0});
    leave_room(heap, 32 + 640024);
    uint64_t *owner = ga_clr_heap_add_object(heap, list, 32, 0);
    uint64_t *array =
        ga_clr_heap_add_object(heap, ga_clr_heap_add_class(heap, 24, 1, NULL, 0), 640024, 640000);
    owner[1] = (uint64_t)array;
    owner[2] = 155000;
    memset(array + 2, 1, 155000);
    assert_contains(walked(heap), "fill 32: 155000\nfill 32: 160000 or so\n");
}

static void only_a_clone_gives_pages_back_and_only_those_of_the_region(void **state) {
    struct ga_clr_heap *heap = *state;
    uint64_t *memory = (uint64_t *)GA_CLR_HEAP_OBJECTS;
    const size_t last = CAPACITY / GA_CLR_WORD - 1;
    ga_clr_class class = ga_clr_heap_add_class(heap, 4096, 0, (int64_t[]){1, 8, 8 - 4096}, 3);
    heap->region.start += 2048;
    while (heap->region.length + 4096 < CAPACITY)
        ga_clr_heap_add_object(heap, class, 4096, 7);
    memory[0] = memory[last] = 1;
    char *whole = strdup(walked(heap));
    assert_int_equal(*(uint64_t *)(heap->region.start + 4096), class);
    heap->in_clone = true;
    assert_string_equal(walked(heap), whole);
    assert_int_equal(*(uint64_t *)(heap->region.start + 4096), 0);
    assert_int_equal(memory[0] + memory[last], 2);
    free(whole);
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, create, destroy)

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(every_shape_has_its_size_and_its_references),
        TEST(values_are_bounded_and_what_is_left_out_is_counted),
        TEST(the_memory_of_another_process_gives_the_same),
        TEST(a_class_that_is_no_table_fails_the_walk),
        TEST(an_object_that_passes_the_end_of_its_region_fails_the_walk),
        TEST(a_descriptor_that_leads_outside_its_object_fails_the_walk),
        TEST(a_large_array_is_full_up_to_its_count_or_its_zeros),
        TEST(only_a_clone_gives_pages_back_and_only_those_of_the_region),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
