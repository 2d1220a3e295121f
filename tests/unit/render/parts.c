/* Short names, escapes, percentages and tables. */
#include "format/escape.h"
#include "render/short_name.h"
#include "render/text/chain.h"
#include "render/text/finding.h"
#include "render/text/table.h"
#include "support/test.h"

static void names_lose_their_namespaces(void **state) {
    (void)state;
    static const struct {
        void (*shorten)(struct ga_page *page, const char *name);
        const char *name;
        const char *expected;
    } cases[] = {
        {ga_short_type, "Row", "Row"},
        {ga_short_type, "System.Int32[,][]", "Int32[,][]"},
        {ga_short_type, "A.Map<A.B.Key, A.List<A.Outer+Inner>>+Entry[]",
         "Map<Key, List<Outer+Inner>>+Entry[]"},
        {ga_short_type, "A.Box<A.B.Cart.Load (state machine)>", "Box<Cart.Load (state machine)>"},
        {ga_short_type,
         "System.Runtime.CompilerServices.AsyncTaskMethodBuilder<A.Row>"
         "+AsyncStateMachineBox<A.B.Cart.Load (state machine)>",
         "async Cart.Load"},
        {ga_short_type, "A.Cart..ctor (closure)", "Cart..ctor (closure)"},
        {ga_short_member, "stack of A.B.Program.Main", "stack of Program.Main"},
        {ga_short_member, "static A.Store<A.B.Row>.Plans", "static Store<Row>.Plans"},
        {ga_short_member, "A.Outer+Inner.Run (lambda)", "Outer+Inner.Run (lambda)"},
        {ga_short_member, "GC handle", "GC handle"},
        {ga_short_member, ">>..<", ">>..<"},
    };
    for (size_t i = 0; i < GA_COUNT_OF(cases); i++) {
        struct ga_page page = {0};
        cases[i].shorten(&page, cases[i].name);
        assert_string_equal(ga_text_string(&page.text), cases[i].expected);
        ga_page_free(&page);
    }
}

static void direction_overrides_and_broken_utf8_are_shown(void **state) {
    (void)state;
    /* An override, an overlong slash, a surrogate, an e with an accent, and a character cut off. */
    static const unsigned char bytes[] = {0xE2, 0x80, 0xAE, 0xC0, 0xAF, 0xED,
                                          0xA0, 0x80, 0xC3, 0xA9, 0xE2, 0x80};
    struct ga_text text = {0};
    ga_escape_terminal_bytes(&text, (const char *)bytes, sizeof bytes);
    assert_string_equal(ga_text_string(&text),
                        "\\u202e\\xc0\\xaf\\xed\\xa0\\x80\xc3\xa9\\xe2\\x80");
    ga_text_free(&text);
}

static void csv_cells_are_never_formulas(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"=A1", "'=A1"},   {"+0x18", "'+0x18"},     {"-x", "'-x"},          {"@x", "'@x"},
        {" =A1", "' =A1"}, {"\t=A1", "\"'\t=A1\""}, {"a;=A1", "\"a;=A1\""}, {"a=b", "a=b"}};
    for (size_t i = 0; i < GA_COUNT_OF(cases); i++) {
        struct ga_text text = {0};
        ga_escape_csv(&text, cases[i][0], strlen(cases[i][0]));
        assert_string_equal(ga_text_string(&text), cases[i][1]);
        ga_text_free(&text);
    }
}

static void a_share_is_never_rounded_to_none_or_all(void **state) {
    (void)state;
    assert_string_equal(ga_page_percent(1, 1000).text, "<1%");
    assert_string_equal(ga_page_percent(999, 1000).text, ">99%");
    assert_string_equal(ga_page_percent(2, 3).text, "67%");
    assert_string_equal(ga_page_percent(0, 0).text, "0%");
}

static void wide_and_combining_characters_line_up(void **state) {
    (void)state;
    struct ga_table table = {.columns = 2};
    const char *const names[] = {"\xe5\x95\x86\xe5\x93\x81", "e\xcc\x81", "abc"};
    for (size_t i = 0; i < GA_COUNT_OF(names); i++) {
        ga_table_cell(&table, GA_LEFT, "%s", names[i]);
        ga_table_cell(&table, GA_RIGHT, "%zu", i * 5);
    }
    struct ga_page page = {0};
    ga_table_finish(&table, &page);
    assert_string_equal(ga_text_string(&page.text), "\xe5\x95\x86\xe5\x93\x81   0\n"
                                                    "e\xcc\x81      5\n"
                                                    "abc   10\n");
    ga_page_free(&page);
}

static void a_holder_loses_what_tells_least_until_it_fits(void **state) {
    (void)state;
    static const char *const forms[] = {
        "Lib.Host<Lib.Scope>._value as System.List<Shop.Row> -> Shop.Carts.Cart.Load (lambda)",
        "Lib.Host<Scope>._value as List<Row> -> Shop.Carts.Cart.Load (lambda)",
        "Host<Scope>._value as List<Row> -> Shop.Carts.Cart.Load (lambda)",
        "Host<>._value as List<> -> Shop.Carts.Cart.Load (lambda)",
        "Host<>._value as List<> -> Cart.Load (lambda)",
        "Host<>._value as List<> -> Cart.Load (lam...",
    };
    for (size_t i = 0; i < GA_COUNT_OF(forms); i++) {
        struct ga_page page = {0};
        ga_short_holder(&page, forms[0], strlen(forms[i]));
        assert_string_equal(ga_text_string(&page.text), forms[i]);
        ga_page_free(&page);
    }
}

static void a_headline_fits_on_two_lines_whatever_its_holders(void **state) {
    (void)state;
    static const char *const pieces[] = {"Shop.", "Cart<", ">",    "\xe5\x95\x86",
                                         "\x1b",  " -> ",  " as ", "x"};
    struct ga_random random = ga_random_seed(7);
    for (int round = 0; round < 300; round++) {
        struct ga_names names = {0};
        struct ga_finding finding = {.bytes = 123456789, .objects = 12345678};
        for (uint32_t count = 1 + ga_random_below(&random, 6); count > 0; count--) {
            const char *name = "";
            for (uint32_t length = ga_random_below(&random, 1 + round); length > 0; length--)
                name = ga_names_format(&names, "%s%s", name,
                                       pieces[ga_random_below(&random, GA_COUNT_OF(pieces))]);
            require(ga_array_push(&finding.holders, name));
        }
        struct ga_page page = {0};
        ga_render_headline(&page, &finding, true, finding.bytes);
        assert_in_range(ga_escape_width(ga_text_string(&page.text)), 1, 200 - strlen("10. "));
        ga_page_free(&page);
        ga_array_free(&finding.holders);
        ga_names_free(&names);
    }
}

static void the_long_way_to_a_holder_is_left_out_unless_a_mark_is_on_it(void **state) {
    (void)state;
    struct ga_step steps[20];
    for (size_t i = 0; i < GA_COUNT_OF(steps); i++)
        steps[i] = (struct ga_step){
            .type = "Plumbing", .gen = GA_GEN_UNKNOWN, .gen_before = GA_GEN_UNKNOWN};
    steps[0].type = "Root";
    steps[16].flags = GA_STEP_HOLDER;
    ga_chain chain = {steps, GA_COUNT_OF(steps), 0};
    struct ga_page page = {0};
    ga_render_chain(&page, &chain, false);
    assert_contains(ga_text_string(&page.text), "Root\n     ... 13 more steps");
    steps[3].flags = GA_STEP_CROSSES;
    ga_render_chain(&page, &chain, false);
    assert_contains(ga_text_string(&page.text), "Plumbing\n     ... 8 more steps");
    ga_page_free(&page);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_holder_loses_what_tells_least_until_it_fits),
        cmocka_unit_test(a_headline_fits_on_two_lines_whatever_its_holders),
        cmocka_unit_test(the_long_way_to_a_holder_is_left_out_unless_a_mark_is_on_it),
        cmocka_unit_test(names_lose_their_namespaces),
        cmocka_unit_test(direction_overrides_and_broken_utf8_are_shown),
        cmocka_unit_test(csv_cells_are_never_formulas),
        cmocka_unit_test(a_share_is_never_rounded_to_none_or_all),
        cmocka_unit_test(wide_and_combining_characters_line_up),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
