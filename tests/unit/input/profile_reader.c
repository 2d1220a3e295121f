/* Profiles as files, and within spools. */
#include "input/common/csharp.h"
#include "input/spool/profile.h"
#include "input/spool/spool.h"
#include "support/profile_builder.h"
#include "support/test.h"

static struct ga_profile_builder builder;

static bool read_bytes(size_t length, struct ga_profile *profile, struct ga_error *error) {
    struct ga_input_file file = {.path = "p", .bytes = builder.bytes.bytes, .length = length};
    return ga_profile_read(&file, profile, error);
}

static void assert_unreadable(const char *part) {
    struct ga_profile profile = {0};
    struct ga_error error;
    require(!read_bytes(builder.bytes.length, &profile, &error));
    assert_contains(error.text, part);
    ga_profile_free(&profile);
    ga_pages_free(&builder.bytes);
}

static void start(void) {
    ga_encode_start(&builder, 1, 1U << GA_SAMPLE_CPU, GA_ALLOC_NONE);
}

static void frames_read_as_in_the_source(void **state) {
    (void)state;
    static const struct {
        struct ga_csharp_frame frame;
        const char *name;
    } cases[] = {
        {{"Shop.Cache`1", "TRow", "Load", "TKey"}, "Shop.Cache<TRow>.Load<TKey>"},
        {{"Shop.Map`2+Node`1", "K,V,T", "Get", ""}, "Shop.Map<K, V>+Node<T>.Get"},
        {{"Shop.Row`1", "T", ".ctor", ""}, "Shop.Row<T> (constructor)"},
        {{"Shop.Cache`1+<Load>d__3`1", "TRow,TKey", "MoveNext", ""}, "Shop.Cache<TRow>.Load<TKey>"},
        {{"Shop.Cart+<>c__4`1", "T", "<Sum>b__4_0", ""}, "Shop.Cart.Sum<T> (lambda)"},
        {{"Shop.Cart+<>c+<<Sum>b__4_0>d", "", "MoveNext", ""}, "Shop.Cart.Sum (lambda)"},
        {{"Program", "", "<<Main>$>g__Work|0_1", ""}, "Program.Main.Work"},
        {{"Shop.Failure`1", "T", "", ""}, "Shop.Failure<T>"},
        {{"Shop.Odd`9", "", "Run", ""}, "Shop.Odd.Run"},
    };
    for (size_t i = 0; i < GA_COUNT_OF(cases); i++) {
        struct ga_text text = {0};
        ga_csharp_frame_name(&cases[i].frame, &text);
        assert_string_equal(ga_text_string(&text), cases[i].name);
        ga_text_free(&text);
    }
}

static void nodes_and_texts_may_follow_their_uses(void **state) {
    (void)state;
    start();
    ga_encode(&builder, GA_PROFILE_SAMPLES, GA_SAMPLE_CPU, 16000001, 0, 0, 0, 0, 5, 0, 1, 0, 0);
    ga_encode(&builder, GA_PROFILE_NODE, 16000000, 8, 16000000);
    ga_encode(&builder, GA_PROFILE_NODE, 7, 0, 99);
    ga_encode(&builder, GA_PROFILE_TEXT, 16000000, 1, 'A');
    ga_encode_end(&builder);
    struct ga_profile profile = {0};
    struct ga_error error;
    assert_ok(read_bytes(builder.bytes.length, &profile, &error), error);
    const char *names[GA_STACK_DEPTH_LIMIT];
    require(ga_profile_frames(&profile, profile.samples.items[0].stack, names) == 2);
    assert_string_equal(names[0], "A");
    assert_string_equal(names[1], "(unnamed)");
    ga_profile_free(&profile);
    ga_pages_free(&builder.bytes);
}

static void every_truncation_is_refused(void **state) {
    (void)state;
    ga_encode_example(&builder);
    for (size_t length = 1; length < builder.bytes.length; length++) {
        struct ga_profile profile = {0};
        struct ga_error error;
        require(!read_bytes(length, &profile, &error));
        assert_contains(error.text, "p is truncated: it ends at byte");
        ga_profile_free(&profile);
    }
    ((uint8_t *)builder.bytes.bytes)[strlen(GA_PROFILE_MAGIC)] = GA_PROFILE_VERSION + 1;
    assert_unreadable("from a newer genaware");
}

static void damage_is_named_with_its_offset(void **state) {
    (void)state;
    start();
    ga_encode(&builder, GA_PROFILE_NODE, 0, 2, 0, GA_PROFILE_NODE, 1, 1, 0);
    ga_encode_end(&builder);
    assert_unreadable("p is damaged at byte 36: a stack is a cycle");
    start();
    ga_encode(&builder, GA_PROFILE_NODE, 0, 5, 0);
    ga_encode_end(&builder);
    assert_unreadable("a frame that is never defined");
    start();
    ga_encode(&builder, GA_PROFILE_NODE, 0, 0, 0, GA_PROFILE_NODE, 0, 0, 1);
    ga_encode_end(&builder);
    assert_unreadable("defined twice");
    start();
    for (uint64_t node = 0; node <= GA_STACK_DEPTH_LIMIT; node++)
        ga_encode(&builder, GA_PROFILE_NODE, node, node, 0);
    ga_encode_end(&builder);
    assert_unreadable("past the limit of 256 frames");
}

/* Of two objects, the second has the tracking id 2. */
static void import_with_profile(size_t profile_length, struct ga_heap *heap) {
    static struct ga_profile_builder spool;
    struct ga_spool_writer *writer = &spool.writer;
    ga_spool_open_memory(writer, &spool.bytes, UINT64_MAX);
    struct ga_collection collection = {.number = 1};
    ga_spool_add_capture(writer, &(struct ga_spool_capture){.collection = &collection,
                                                            .runtime = "test",
                                                            .gc_mode = "",
                                                            .command = "",
                                                            .trigger_text = ""});
    ga_spool_begin_objects(writer);
    for (uint64_t address = 0x1000; address <= 0x1020; address += 0x20) {
        ga_spool_begin_object(writer, address, 0x20, 0, GA_NONE);
        ga_spool_end_object(writer);
    }
    ga_spool_end_objects(writer);
    ga_encode(&spool, GA_SPOOL_TRACKED, 2, 0x1020, GA_SPOOL_TRACKED, 77, 0x1000);
    ga_encode(&spool, GA_SPOOL_PROFILE, profile_length);
    ga_spool_add_bytes(writer, builder.bytes.bytes, profile_length);
    ga_spool_add_end(writer, true);
    require(ga_spool_flush(writer));
    struct ga_input_file file = {
        .path = "s", .bytes = spool.bytes.bytes, .length = spool.bytes.length};
    struct ga_error error;
    assert_ok(ga_spool_read(&file, heap, &error), error);
    ga_pages_free(&spool.bytes);
}

static void a_spool_ties_samples_to_objects_and_outlives_a_bad_profile(void **state) {
    (void)state;
    ga_encode_example(&builder);
    struct ga_heap heap = {0};
    import_with_profile(builder.bytes.length, &heap);
    require(heap.profile.samples.count > 0);
    for (size_t i = 0; i < heap.profile.samples.count; i++) {
        const struct ga_profile_sample *sample = &heap.profile.samples.items[i];
        assert_int_equal(sample->object, sample->tracking_id == 2 ? 1 : GA_NONE);
    }
    ga_heap_free(&heap);

    import_with_profile(builder.bytes.length / 2, &heap);
    assert_int_equal(heap.object_count, 2);
    assert_int_equal(heap.profile.sources, 0);
    require(heap.warnings.count > 0);
    assert_contains(heap.warnings.items[heap.warnings.count - 1].text, "samples were dropped");
    ga_heap_free(&heap);
    ga_pages_free(&builder.bytes);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(frames_read_as_in_the_source),
        cmocka_unit_test(nodes_and_texts_may_follow_their_uses),
        cmocka_unit_test(every_truncation_is_refused),
        cmocka_unit_test(damage_is_named_with_its_offset),
        cmocka_unit_test(a_spool_ties_samples_to_objects_and_outlives_a_bad_profile),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
