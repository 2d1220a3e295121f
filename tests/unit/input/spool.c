#include "input/spool/spool.h"
#include "input/spool/records.h"
#include "support/random_spool.h"

#include <stdio.h>

static const struct ga_spool_type plain_type = {.base = GA_NONE, .element = GA_NONE, .name = "T"};

static bool read_spool(const void *bytes, size_t length, struct ga_heap *heap,
                       struct ga_error *error) {
    /* A copy of exactly this size lets a sanitizer see a read past its end. */
    uint8_t *copy = malloc(length);
    require(copy != NULL);
    memcpy(copy, bytes, length);
    struct ga_input_file file = {.path = "a.spool", .bytes = copy, .length = length};
    bool ok = ga_spool_read(&file, heap, error) && ga_heap_check(heap, error);
    free(copy);
    return ok;
}

static void expect_refusal(const void *bytes, size_t length, const char *message) {
    struct ga_heap heap = {0};
    struct ga_error error;
    require(!read_spool(bytes, length, &heap, &error));
    assert_contains(error.text, message);
    ga_heap_free(&heap);
}

/* The spool has no end, so this shows that the reader stopped where the fault is. */
static void expect_refusal_at_once(struct ga_spool_writer *writer, const char *message) {
    require(ga_spool_flush(writer));
    expect_refusal(writer->memory->bytes, writer->memory->length, message);
    ga_pages_free(writer->memory);
}

/* Gives the spool one object of type 0, with one reference, and reads it. */
static struct ga_heap finish_and_read(struct ga_spool_writer *writer, uint64_t target) {
    ga_spool_begin_objects(writer);
    ga_spool_begin_object(writer, 0x1000, 24, 0, GA_NONE);
    ga_spool_add_ref(writer, 8, target);
    ga_spool_end_object(writer);
    ga_spool_end_objects(writer);
    ga_test_spool_end(writer);
    struct ga_heap heap = {0};
    struct ga_error error;
    assert_ok(read_spool(writer->memory->bytes, writer->memory->length, &heap, &error), error);
    ga_pages_free(writer->memory);
    return heap;
}

static void expect_warning(const struct ga_heap *heap, const char *part) {
    for (size_t i = 0; i < heap->warnings.count; i++) {
        if (strstr(heap->warnings.items[i].text, part) != NULL)
            return;
    }
    fail_msg("no warning has \"%s\"", part);
}

static void random_heaps_come_back_as_written(void **state) {
    (void)state;
    struct ga_random random = ga_random_seed(1);
    /* The largest overflow the writer's buffer. */
    for (uint32_t count = 1; count < 10000; count += 1 + count / 4) {
        struct ga_pages bytes = {0};
        struct ga_text expected = {0};
        struct ga_text found = {0};
        struct ga_heap heap = {0};
        struct ga_error error;
        ga_random_spool(&random, count, &bytes, &expected);
        assert_ok(read_spool(bytes.bytes, bytes.length, &heap, &error), error);
        ga_test_spool_describe(&heap, &found);
        assert_string_equal(ga_text_string(&found), ga_text_string(&expected));
        assert_int_equal(heap.warnings.count, 1);
        assert_int_equal(heap.capture.pid, 42);
        assert_int_equal(heap.capture.capture_us, 300);
        assert_int_equal(heap.collections.items[0].promoted_bytes, GA_UNKNOWN);
        ga_heap_free(&heap);
        ga_text_free(&found);
        ga_text_free(&expected);
        ga_pages_free(&bytes);
    }
}

static void every_truncation_is_called_one(void **state) {
    (void)state;
    struct ga_random random = ga_random_seed(2);
    struct ga_pages bytes = {0};
    struct ga_text expected = {0};
    ga_random_spool(&random, 12, &bytes, &expected);
    for (size_t length = 1; length < bytes.length; length++) {
        char message[80];
        snprintf(message, sizeof message, "a.spool is truncated: it ends at byte %zu,", length);
        expect_refusal(bytes.bytes, length, message);
    }
    require(ga_pages_append(&bytes, "", 1));
    expect_refusal(bytes.bytes, bytes.length, "there is data after its end");
    ga_text_free(&expected);
    ga_pages_free(&bytes);
}

static void other_formats_are_refused(void **state) {
    (void)state;
    expect_refusal(GA_SPOOL_MAGIC "\x7F", 9, "has format 127, from a newer genaware; upgrade");
    expect_refusal(GA_SPOOL_MAGIC "\0\2", 10, "is damaged at byte 9");
    expect_refusal("GASPOOK\n\1", 9, "a.spool is not a genaware spool");
}

static void put_all(struct ga_spool_writer *writer, const uint64_t *values, size_t count) {
    for (size_t i = 0; i < count; i++)
        ga_spool_put(writer, values[i]);
}

static void what_is_past_a_limit_is_refused_at_once(void **state) {
    (void)state;
    static const struct {
        const char *message;
        size_t count;
        uint64_t values[16];
    } cases[] = {
        {"limit of 4,096 bytes", 2, {GA_SPOOL_WARNING, GA_SPOOL_TEXT_MAX + 1}},
        {"limit of 32 structs", 6, {GA_SPOOL_FIELD, 0, 8, 0, 0, GA_SPOOL_PATH_MAX + 1}},
        {"limit of 256 type arguments",
         13,
         {GA_SPOOL_TYPE, [12] = GA_SPOOL_TYPE_ARGUMENTS_MAX + 1}},
        {"limit of 16,777,216 types", 2, {GA_SPOOL_TYPE, 1 << 24}},
        {"a number that is too large", 2, {GA_SPOOL_LABEL, 1000000}},
        {"impossible address or size", 4, {GA_SPOOL_OBJECTS, 1, 0, UINT64_MAX}},
        {"a record is of an unknown kind", 1, {100}},
    };
    for (size_t i = 0; i < GA_COUNT_OF(cases); i++) {
        struct ga_pages bytes = {0};
        struct ga_spool_writer *writer = ga_test_spool_begin(&bytes);
        put_all(writer, cases[i].values, cases[i].count);
        expect_refusal_at_once(writer, cases[i].message);
    }
}

/* No test can afford a file of that size, so the count starts near the limit. */
static void parsing_stops_at_the_limit_of_objects(void **state) {
    (void)state;
    struct ga_random random = ga_random_seed(3);
    struct ga_pages bytes = {0};
    struct ga_text expected = {0};
    ga_random_spool(&random, 100, &bytes, &expected);
    for (int refs = 0; refs < 2; refs++) {
        struct ga_spool_records records = {0};
        *(refs ? &records.ref_count : &records.object_count) = GA_SPOOL_COUNT_MAX - 5;
        struct ga_reader reader = ga_reader_over(bytes.bytes, bytes.length);
        struct ga_heap heap = {0};
        ga_reader_bytes(&reader, strlen(GA_SPOOL_MAGIC) + 1);
        require(ga_spool_records_parse(&reader, &records, &heap));
        assert_contains(reader.problem, "limit of 4,000,000,000 objects or references");
        assert_in_range(refs ? records.ref_count : records.object_count, GA_SPOOL_COUNT_MAX + 1,
                        GA_SPOOL_COUNT_MAX + 3);
        ga_spool_records_free(&records);
        ga_heap_free(&heap);
    }
    ga_text_free(&expected);
    ga_pages_free(&bytes);
}

static void the_writer_stays_within_the_limits(void **state) {
    (void)state;
    static char name[2 * GA_SPOOL_TEXT_MAX];
    static const uint32_t arguments[2 * GA_SPOOL_TYPE_ARGUMENTS_MAX];
    memset(name, 'x', sizeof name - 1);
    struct ga_pages bytes = {0};
    struct ga_spool_writer *writer = ga_test_spool_begin(&bytes);
    struct ga_spool_type type = plain_type;
    ga_spool_add_type(writer, 0, &type);
    type.name = name;
    type.arguments = arguments;
    type.argument_count = GA_COUNT_OF(arguments);
    ga_spool_add_type(writer, 1, &type);
    struct ga_heap heap = finish_and_read(writer, 0x1000);
    assert_true(ga_ends_with(heap.types.items[1].name, "xxx..."));
    expect_warning(&heap, "Type names that were cut short, and have \"...\": 1.");
    ga_heap_free(&heap);
}

static void a_type_that_contains_itself_gets_a_name(void **state) {
    (void)state;
    struct ga_pages bytes = {0};
    struct ga_spool_writer *writer = ga_test_spool_begin(&bytes);
    struct ga_spool_type type = {
        .name = "Loop`1", .argument_count = 1, .arguments = &(uint32_t){0}};
    ga_spool_add_type(writer, 0, &type);
    struct ga_heap heap = finish_and_read(writer, 0x1000);
    assert_string_equal(heap.types.items[0].name, "Loop<...>");
    assert_int_equal(heap.types.items[0].base, GA_NONE);
    assert_int_equal(heap.types.items[0].element, GA_NONE);
    expect_warning(&heap, "cut short");
    ga_heap_free(&heap);
}

static void what_is_missing_is_counted(void **state) {
    (void)state;
    struct ga_pages bytes = {0};
    struct ga_spool_writer *writer = ga_test_spool_begin(&bytes);
    ga_spool_add_root(writer, GA_ROOT_STACK, 0x1000, 0);
    ga_spool_add_root(writer, GA_ROOT_HANDLE, 0x1008, GA_NONE);
    ga_spool_add_dependent(writer, 0x1000, 0x2000);
    struct ga_heap heap = finish_and_read(writer, 0x1000);
    assert_string_equal(heap.types.items[0].name, "(type 1)");
    assert_string_equal(heap.fields.items[ga_heap_field(&heap, 0)].name, "+0x8");
    expect_warning(&heap, "no name for 1 types");
    expect_warning(&heap, "show as offsets: 1.");
    expect_warning(&heap, "Methods and statics that have no name: 1.");
    expect_warning(&heap, "Roots that lead to no object, and were dropped: 1.");
    expect_warning(&heap, "References that lead to no object, and were dropped: 1.");
    ga_heap_free(&heap);
}

static void a_static_outside_the_arrays_is_not_believed(void **state) {
    (void)state;
    struct ga_pages bytes = {0};
    struct ga_spool_writer *writer = ga_test_spool_begin(&bytes);
    ga_spool_add_type(writer, 0, &plain_type);
    ga_spool_add_label(writer, 0, 0, GA_SPOOL_LABEL_FIELD, "Cache");
    ga_spool_add_static(writer, 0x1008, 0, GA_ROOT_STATIC, true);
    struct ga_heap heap = finish_and_read(writer, 0x1000);
    assert_int_equal(heap.roots.count, 0);
    expect_warning(&heap, "Statics that were not where they should be, and have no name: 1.");
    ga_heap_free(&heap);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_heaps_come_back_as_written),
        cmocka_unit_test(every_truncation_is_called_one),
        cmocka_unit_test(other_formats_are_refused),
        cmocka_unit_test(what_is_past_a_limit_is_refused_at_once),
        cmocka_unit_test(parsing_stops_at_the_limit_of_objects),
        cmocka_unit_test(the_writer_stays_within_the_limits),
        cmocka_unit_test(a_type_that_contains_itself_gets_a_name),
        cmocka_unit_test(what_is_missing_is_counted),
        cmocka_unit_test(a_static_outside_the_arrays_is_not_believed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
