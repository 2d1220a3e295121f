#include "input/common/csharp.h"
#include "graph/heap.h"
#include "support/test.h"

static void types_read_as_in_the_source(void **state) {
    (void)state;
    static const struct {
        const char *raw;
        const char *sample_method;
        size_t argument_count;
        const char *name;
        const char *method;
        uint32_t flags;
    } cases[] = {
        {"Shop.Row", NULL, 0, "Shop.Row", "", 0},
        {"Shop.Cache`2+Entry", NULL, 2, "Shop.Cache<T, U>+Entry", "", 0},
        {"Shop.Cache`1+Page`2", NULL, 3, "Shop.Cache<T>+Page<U, V>", "", 0},
        {"Shop.Cache`9+Page", NULL, 1, "Shop.Cache<T>+Page", "", 0},
        {"Shop.Cache`1", NULL, 0, "Shop.Cache", "", 0},
        {"商店.注文`1", NULL, 1, "商店.注文<T>", "", 0},
        {"Shop.<Cart>F12AB__Local`1", NULL, 1, "Shop.Local<T>", "", 0},
        {"<>f__AnonymousType3`2", NULL, 2, "(anonymous type)<T, U>", "", 0},
        {"<>F{00000001}`1", NULL, 1, "(anonymous delegate)<T>", "", 0},
        {"<>z__ReadOnlyArray`1", NULL, 1, "(collection expression)<T>", "", 0},
        {"<>y__InlineArray2`1", NULL, 1, "(inline array)<T>", "", 0},
        {"<PrivateImplementationDetails>", NULL, 0, "(module)", "", 0},
        {"System.__Canon", NULL, 0, "(any class)", "", 0},
        {"A+<>O", NULL, 0, "A (method groups)", "", 0},
        {"A+<Load>O__1_0`1", NULL, 1, "A (method groups)", "", 0},
        {"A+<>o__3", NULL, 0, "A (call sites)", "", 0},
        {"A+<>c", "<Load>b__0_0", 0, "A (lambdas)", "", GA_TYPE_CLOSURE},
        {"A+<>c__DisplayClass1_0", NULL, 0, "A (closure)", "", GA_TYPE_CLOSURE},
        {"A`1+<>c__DisplayClass1_0`1", "<Load>b__0", 2, "A.Load (closure)", "A.Load",
         GA_TYPE_CLOSURE},
        {"A+<>c__DisplayClass1_0", "<Load>g__Read|0", 0, "A.Load (closure)", "A.Load",
         GA_TYPE_CLOSURE},
        {"A+<Load>d__3", NULL, 0, "A.Load (state machine)", "A.Load", GA_TYPE_STATE_MACHINE},
        {"A+<<Main>$>d__0", NULL, 0, "A.Main (state machine)", "A.Main", GA_TYPE_STATE_MACHINE},
        {"A+<>c+<<Load>b__0_0>d", NULL, 0, "A.Load (state machine)", "A.Load (lambda)",
         GA_TYPE_STATE_MACHINE},
        {"A+<<Load>g__Read|0_0>d", NULL, 0, "A.Load.Read (state machine)", "A.Load.Read",
         GA_TYPE_STATE_MACHINE},
        {"A+<N-I<N-T>-Get>d__1", NULL, 0, "A.Get (state machine)", "A.Get", GA_TYPE_STATE_MACHINE},
        {"A+<unclosed", NULL, 0, "A+<unclosed", "", 0},
        {"", NULL, 0, "", "", 0},
    };
    const char *const arguments[] = {"T", "U", "V"};
    for (size_t i = 0; i < GA_COUNT_OF(cases); i++) {
        struct ga_text name = {0};
        struct ga_text method = {0};
        struct ga_csharp_type type = {cases[i].raw, cases[i].sample_method, arguments,
                                      cases[i].argument_count};
        uint32_t flags = ga_csharp_type_name(&type, &name, &method);
        assert_string_equal(ga_text_string(&name), cases[i].name);
        assert_string_equal(ga_text_string(&method), cases[i].method);
        assert_int_equal(flags, cases[i].flags);
        ga_text_free(&name);
        ga_text_free(&method);
    }
}

static void methods_read_as_in_the_source(void **state) {
    (void)state;
    static const char *const cases[][3] = {
        {"Shop.Cache`1", "Load", "Shop.Cache.Load"},
        {"A", ".ctor", "A (constructor)"},
        {"A+<>c", "<.cctor>b__1_0", "A (static constructor) (lambda)"},
        {"A", "N.I<System.Int32>.Get", "A.Get"},
        {"A", "<Main>", "A.Main"},
        {"A", "<Main>$", "A.Main"},
        {"A+<>c__DisplayClass0_0", "<<Main>$>b__1", "A.Main (lambda)"},
        {"A", "<Load>g__Read|2_0", "A.Load.Read"},
        {"A+B+<Load>d__3", "MoveNext", "A+B.Load"},
        {"A+<>c+<<Load>b__0_0>d", "MoveNext", "A.Load (lambda)"},
    };
    for (size_t i = 0; i < GA_COUNT_OF(cases); i++) {
        struct ga_text name = {0};
        ga_csharp_method_name(cases[i][0], cases[i][1], &name);
        assert_string_equal(ga_text_string(&name), cases[i][2]);
        ga_text_free(&name);
    }
}

static void fields_read_as_in_the_source(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"_rows", "_rows"},
        {"<Größe>k__BackingField", "Größe"},
        {"<N.I<System.Int32>.Value>k__BackingField", "Value"},
        {"<logger>P", "logger"},
        {"<Cell>i__Field", "Cell"},
        {"<buffer>5__2", "buffer"},
        {"<>3__argument", "argument"},
        {"<>4__this", "this"},
        {"<>2__current", "Current"},
        {"<>7__wrap1", "(temporary)"},
        {"CS$<>8__locals1", "(captured variables)"},
        {"<>9", "(instance)"},
        {"<>9__4_0", "(cached lambda)"},
        {"<12>__Load", "(cached delegate)"},
        {"<>p__0", "(call site)"},
        {"<>u__1", "(awaiter)"},
        {"<>v__promiseOfValueOrEnd", "(promise)"},
        {"<>", "<>"},
    };
    for (size_t i = 0; i < GA_COUNT_OF(cases); i++) {
        struct ga_text name = {0};
        ga_csharp_field_name(cases[i][0], &name);
        assert_string_equal(ga_text_string(&name), cases[i][1]);
        ga_text_free(&name);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(types_read_as_in_the_source),
        cmocka_unit_test(methods_read_as_in_the_source),
        cmocka_unit_test(fields_read_as_in_the_source),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
