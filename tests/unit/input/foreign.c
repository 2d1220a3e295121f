/* The readers of .nettrace and .gcdump files, on random heaps in every form. */
#include "analysis/analysis.h"
#include "input/common/foreign_names.h"
#include "input/input.h"
#include "support/foreign_files.h"

#include <stdio.h>

#define ROUNDS 120

/* From a copy of just that length, so that a sanitizer sees a read past it. */
static bool parse(const struct ga_pages *bytes, size_t length, struct ga_input_choice choice,
                  struct ga_heap *heap, struct ga_error *error) {
    uint8_t *copy = malloc(length);
    require(copy != NULL);
    memcpy(copy, bytes->bytes, length);
    *heap = (struct ga_heap){0};
    bool ok = ga_input_parse(&(struct ga_input_file){"f", copy, length}, choice, heap, error);
    free(copy);
    if (ok)
        assert_ok(ga_heap_check(heap, error), *error);
    return ok;
}

/* Frees the bytes. */
static struct ga_heap import(struct ga_pages *bytes, struct ga_input_choice choice) {
    struct ga_heap heap;
    struct ga_error error;
    assert_ok(parse(bytes, bytes->length, choice, &heap, &error), error);
    ga_pages_free(bytes);
    return heap;
}

static struct ga_heap import_trace(const struct ga_model *model, struct ga_trace_form form) {
    struct ga_pages bytes = {0};
    ga_model_write_trace(model, form, &bytes);
    return import(&bytes, (struct ga_input_choice){0});
}

static struct ga_heap import_gcdump(const struct ga_model *model, struct ga_gcdump_form form) {
    struct ga_pages bytes = {0};
    ga_model_write_gcdump(model, form, &bytes);
    return import(&bytes, (struct ga_input_choice){0});
}

static struct ga_trace_form form_of(unsigned round) {
    return (struct ga_trace_form){.version = 4 + round % 3,
                                  .pointer_size = round & 1 ? 4 : 8,
                                  .is_compressed = round & 2,
                                  .is_snapshot = round & 4};
}

/* "" if nothing is lost. A loss is the first warning. */
static const char *loss_of(const struct ga_heap *heap) {
    struct ga_warning first = heap->warnings.items[0];
    return first.kind == GA_WARNING_LOSS ? first.text : "";
}

static void expect_model(const struct ga_heap *heap, const struct ga_model *model,
                         bool has_generations, const char *static_name) {
    ga_object_id first = heap->object_count - model->count;
    for (uint32_t i = 0; i < model->count; i++) {
        const struct ga_model_object *object = &model->objects[i];
        ga_object_id id = first + i;
        assert_int_equal(ga_heap_address(heap, id), object->address);
        assert_int_equal(ga_heap_size(heap, id), object->size);
        assert_string_equal(heap->types.items[ga_heap_type(heap, id)].name,
                            ga_model_type_names[object->type]);
        assert_int_equal(heap->age[id].gen, has_generations ? object->gen : GA_GEN_UNKNOWN);
        assert_int_equal(heap->first_ref[id + 1] - heap->first_ref[id], object->ref_count);
        for (uint32_t ref = 0; ref < object->ref_count; ref++)
            assert_int_equal(heap->ref_target[heap->first_ref[id] + ref],
                             first + object->refs[ref]);
    }
    size_t reported = 0;
    for (size_t i = 0; i < heap->roots.count; i++) {
        const struct ga_root *root = &heap->roots.items[i];
        reported += !root->inferred;
        if (root->kind == GA_ROOT_STATIC)
            assert_string_equal(root->name, static_name);
        if (!root->inferred)
            assert_int_equal(root->object - first,
                             root->kind == GA_ROOT_STACK ? model->on_stack : model->in_static);
    }
    assert_int_equal(reported, 2);
    assert_string_equal(loss_of(heap), "");
}

static void every_form_of_trace_gives_the_heap(void **state) {
    (void)state;
    struct ga_random random = ga_random_seed(1);
    for (unsigned round = 0; round < ROUNDS; round++) {
        struct ga_model model = ga_model_random(&random, 1 + round % GA_MODEL_OBJECTS_MAX);
        struct ga_trace_form form = form_of(round);
        form.first_sequence = round & 8 ? UINT32_MAX - 5 : 0; /* so that the numbers wrap */
        struct ga_heap heap = import_trace(&model, form);
        assert_int_equal(heap.object_count, model.count);
        assert_int_equal(heap.capture.pid, 42);
        assert_int_equal(heap.capture.collection, 66);
        assert_int_equal(heap.capture.unix_time_ms / 1000, 1580688000);
        expect_model(&heap, &model, true, "Rows");
        ga_heap_free(&heap);
    }
}

static void every_version_of_gcdump_gives_the_heap(void **state) {
    (void)state;
    struct ga_random random = ga_random_seed(2);
    for (unsigned round = 0; round < ROUNDS; round++) {
        struct ga_model model = ga_model_random(&random, 1 + round % GA_MODEL_OBJECTS_MAX);
        unsigned version = 4 + round % 7;
        struct ga_heap heap =
            import_gcdump(&model, (struct ga_gcdump_form){version, round & 1, 1, ""});
        assert_int_equal(heap.object_count, model.count + 4);
        assert_int_equal(heap.capture.pid, version == 4 || version == 8 ? GA_UNKNOWN : 42);
        expect_model(&heap, &model, version >= 6 && version != 8, "Shop.Catalog.Rows");
        ga_heap_free(&heap);
    }
}

static void expect_survivors(const struct ga_heap *heap, const struct ga_model *model,
                             unsigned gen) {
    bool kept[GA_MODEL_OBJECTS_MAX] = {0};
    kept[model->on_stack] = kept[model->in_static] = true;
    for (uint32_t step = 0; step < model->count * model->count; step++) {
        const struct ga_model_object *object = &model->objects[step % model->count];
        for (uint32_t ref = 0; ref < object->ref_count; ref++)
            kept[object->refs[ref]] |= kept[step % model->count] || object->gen > gen;
    }
    for (uint32_t i = 0; i < model->count; i++) {
        bool is_young = model->objects[i].gen <= gen && model->objects[i].gen < GA_GEN_OLDEST;
        assert_int_equal(heap->age[i].survivor, kept[i] && is_young);
    }
}

static void survivors_are_what_roots_and_older_objects_reach(void **state) {
    (void)state;
    struct ga_random random = ga_random_seed(3);
    for (unsigned round = 0; round < ROUNDS; round++) {
        struct ga_model model = ga_model_random(&random, 3 + round % 60);
        struct ga_pages bytes = {0};
        ga_model_write_trace(&model, form_of(0), &bytes);
        struct ga_heap heap =
            import(&bytes, (struct ga_input_choice){.has_gen = true, .gen = round % 3});
        expect_survivors(&heap, &model, round % 3);
        struct ga_analysis analysis;
        struct ga_error error;
        assert_ok(ga_analysis_run(&heap, &analysis, &error), error);
        for (size_t i = 0; i < analysis.conclusions.findings.count; i++)
            assert_int_not_equal(analysis.conclusions.findings.items[i].kind,
                                 GA_FINDING_DEAD_HOLDER);
        ga_analysis_free(&analysis);
        ga_heap_free(&heap);
    }
}

/* Returns how many references the objects that are there have to each other. */
static uint32_t expect_only_true_refs(const struct ga_heap *heap, const struct ga_model *model,
                                      uint64_t lost_nodes) {
    uint32_t possible = 0;
    ga_object_id id = 0;
    for (uint32_t i = 0; i < model->count; i++) {
        const struct ga_model_object *object = &model->objects[i];
        if (lost_nodes >> object->position / GA_FORM_ITEMS_IN_EVENT & 1)
            continue;
        assert_int_equal(ga_heap_address(heap, id), object->address);
        ga_ref_id ref = heap->first_ref[id++];
        for (uint32_t slot = 0; slot < object->ref_count; slot++) {
            const struct ga_model_object *target = &model->objects[object->refs[slot]];
            possible += !(lost_nodes >> target->position / GA_FORM_ITEMS_IN_EVENT & 1);
            ref += ref < heap->first_ref[id] &&
                   ga_heap_address(heap, heap->ref_target[ref]) == target->address;
        }
        assert_int_equal(ref, heap->first_ref[id]);
    }
    assert_int_equal(heap->object_count, id);
    return possible;
}

static void a_loss_is_told_and_invents_no_reference(void **state) {
    (void)state;
    struct ga_random random = ga_random_seed(4);
    for (unsigned round = 0; round < ROUNDS; round++) {
        struct ga_model model = ga_model_random(&random, GA_MODEL_OBJECTS_MAX - 1);
        uint32_t edges = 0;
        for (uint32_t i = 0; i < model.count; i++)
            edges += model.objects[i].ref_count;
        struct ga_trace_form form = form_of(round);
        form.lost_nodes = 1U << ga_random_below(&random, 16);
        form.shows_losses_late = round & 8;
        bool loses_once = round % 5 == 0;
        if (!loses_once) {
            form.lost_nodes =
                round % 5 == 1 ? 0 : form.lost_nodes | 1U << ga_random_below(&random, 16);
            form.lost_edges = 1U << ga_random_below(&random, edges / GA_FORM_ITEMS_IN_EVENT);
            form.loses_end = round % 5 == 2;
        }
        struct ga_heap heap = import_trace(&model, form);
        uint32_t possible = expect_only_true_refs(&heap, &model, form.lost_nodes);
        /* One loss costs no other reference, unless the last events are full. */
        if (loses_once && edges % GA_FORM_ITEMS_IN_EVENT != 0) {
            assert_int_equal(heap.ref_count, possible);
            assert_contains(loss_of(&heap), "lost 1 event.");
        }
        assert_contains(loss_of(&heap), form.loses_end ? "never ended" : "lost");
        assert_contains(loss_of(&heap), form.is_snapshot ? "--buffersize" : "EventPipeCircularMB");
        ga_heap_free(&heap);
    }
}

static void a_sampled_or_cut_off_gcdump_says_so(void **state) {
    (void)state;
    struct ga_random random = ga_random_seed(5);
    struct ga_model model = ga_model_random(&random, 10);
    struct ga_heap heap = import_gcdump(&model, (struct ga_gcdump_form){10, false, 2.5F, ""});
    assert_contains(loss_of(&heap), "2.5 times the objects");
    assert_contains(loss_of(&heap), "/MaxDumpCountK");
    ga_heap_free(&heap);
    const char *log = "[WARNING, exceeded the maximum number of node allowed 10]";
    heap = import_gcdump(&model, (struct ga_gcdump_form){10, false, 1, log});
    assert_contains(loss_of(&heap), "/MaxNodeCountK");
    ga_heap_free(&heap);
}

/* Of every truncation, and of a huge number at every offset. Frees the bytes. */
static void try_damage(struct ga_pages *bytes) {
    struct ga_heap heap;
    struct ga_error error;
    size_t imported = 0;
    for (size_t length = 1; length < bytes->length; length++) {
        char expected[48];
        snprintf(expected, sizeof expected, "truncated at byte %zu", length);
        bool ok = parse(bytes, length, (struct ga_input_choice){0}, &heap, &error);
        assert_contains(ok ? loss_of(&heap) : error.text, expected);
        imported += ok;
        ga_heap_free(&heap);
    }
    assert_true(imported > bytes->length / 10);
    for (size_t offset = 0; offset + 4 <= bytes->length; offset++) {
        uint8_t *place = (uint8_t *)bytes->bytes + offset;
        uint8_t saved[4];
        memcpy(saved, place, 4);
        memcpy(place, (uint8_t[]){0xFF, 0xFF, 0xFF, 0x7F}, 4);
        if (!parse(bytes, bytes->length, (struct ga_input_choice){0}, &heap, &error))
            assert_null(strstr(error.text, "memory"));
        assert_true(heap.object_count + heap.ref_count + heap.types.count < bytes->length);
        memcpy(place, saved, 4);
        ga_heap_free(&heap);
    }
    ga_pages_free(bytes);
}

static void every_truncation_names_its_offset_and_no_count_is_trusted(void **state) {
    (void)state;
    struct ga_random random = ga_random_seed(6);
    struct ga_model model = ga_model_random(&random, 12);
    struct ga_pages bytes = {0};
    for (unsigned round = 0; round < 6; round++) {
        ga_model_write_trace(&model, form_of(round), &bytes);
        try_damage(&bytes);
        ga_model_write_gcdump(&model, (struct ga_gcdump_form){10 - round, round & 1, 1, "log"},
                              &bytes);
        try_damage(&bytes);
    }
}

static void names_read_as_in_our_own_captures(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"A.Map`2+Entry[A.Key,A.List`1[A.Row[]]][]", "A.Map<A.Key, A.List<A.Row[]>>+Entry[]"},
        {"A.Map<A.Key,A.List<A.Row[]>>[] (Bytes > 10K)", "A.Map<A.Key, A.List<A.Row[]>>[]"},
        {"A.Row<,>", "A.Row[,]"},
        {"A.Cart+[]c__DisplayClass1_0", "A.Cart (closure)"},
        {"A.Cart+<>c", "A.Cart (lambdas)"},
        {"A.Box<A.Cart+<Load>d__3>", "A.Box<A.Cart.Load (state machine)>"},
        {"A.Open[A.Row", "A.Open[A.Row"},
    };
    for (size_t i = 0; i < GA_COUNT_OF(cases); i++) {
        struct ga_text raw = {0};
        struct ga_names names = {0};
        struct ga_type type = {0};
        ga_foreign_name_from_gcdump(cases[i][0], &raw);
        require(ga_foreign_name_type(ga_text_string(&raw), &names, &type));
        assert_string_equal(type.name, cases[i][1]);
        ga_text_free(&raw);
        ga_names_free(&names);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_form_of_trace_gives_the_heap),
        cmocka_unit_test(every_version_of_gcdump_gives_the_heap),
        cmocka_unit_test(survivors_are_what_roots_and_older_objects_reach),
        cmocka_unit_test(a_loss_is_told_and_invents_no_reference),
        cmocka_unit_test(a_sampled_or_cut_off_gcdump_says_so),
        cmocka_unit_test(every_truncation_names_its_offset_and_no_count_is_trusted),
        cmocka_unit_test(names_read_as_in_our_own_captures),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
