/* `diff`, on pairs of built heaps. */
#include "query/series/diff.h"
#include "support/random_heap.h"
#include "support/session.h"

#include <inttypes.h>
#include <stdio.h>

#define ROWS "System.Collections.Generic.List<Shop.Row> | _items | Shop.Row[]"
#define NOTES "System.Collections.Generic.List<Shop.Note> | _items | Shop.Note[]"

/* Each row has 96 bytes and its notes, of 32 bytes each. */
static void add_rows(struct ga_session *s, ga_object_id owner, const char *path, int rows,
                     int notes) {
    ga_object_id array = ga_analyzed_path(&s->heap, owner, path);
    for (int row = 0; row < rows; row++) {
        ga_object_id list = ga_analyzed_path(&s->heap, array, "[] | Shop.Row | _notes | " NOTES);
        for (int note = 0; note < notes; note++)
            ga_analyzed_path(&s->heap, list, "[] | Shop.Note");
    }
}

static void save_shop(struct ga_session *s, const char *path, int rows, int notes, int undone) {
    ga_object_id cart = ga_analyzed_rooted(&s->heap, "Shop.Cart");
    add_rows(s, cart, "_rows | " ROWS, rows, notes);
    add_rows(s, cart, "_undo | " ROWS, undone, 2);
    ga_session_save(s, path);
}

/* "Shop.Cart._rows +320, ..." for old.db and new.db. Both lists must add up to the whole. */
static const char *holders(struct ga_session *s) {
    struct ga_error error;
    struct ga_diff diff = {0};
    assert_ok(ga_diff_read((struct ga_source[]){{.path = "old.db"}, {.path = "new.db"}}, false,
                           &diff, &error),
              error);
    const struct ga_comparison *result = &diff.comparison;
    int64_t whole = (int64_t)(diff.reports[GA_NEW].capture.live_bytes -
                              diff.reports[GA_OLD].capture.live_bytes);
    int64_t by_holder = 0;
    int64_t by_type = 0;
    ga_text_truncate(&s->out, 0);
    for (size_t i = 0; i < result->holders.count; i++) {
        int64_t delta = ga_bytes_delta(&result->holders.items[i].amounts);
        ga_text_format(&s->out, "%s%s %+" PRId64, i > 0 ? ", " : "",
                       result->holders.items[i].holder, delta);
        by_holder += delta;
        require(result->holders.items[i].chain.count > 1);
    }
    for (size_t i = 0; i < result->types.count; i++)
        by_type += ga_bytes_delta(&result->types.items[i].amounts);
    assert_int_equal(by_holder, whole);
    assert_int_equal(by_type, whole);
    ga_diff_free(&diff);
    return ga_text_string(&s->out);
}

static void new_rows_are_put_down_to_their_list(void **state) {
    struct ga_session *s = *state;
    save_shop(s, "old.db", 2, 3, 1);
    save_shop(s, "new.db", 12, 3, 3);
    assert_string_equal(holders(s), "Shop.Cart._rows +1920, Shop.Cart._undo +320");
    assert_string_equal(ga_session_output(s, "diff", "old.db", "new.db"),
                        "Live objects grew by 2.24 KB, from 704 B to 2.94 KB.\n"
                        "Old: old.db\n"
                        "New: new.db\n"
                        "\n"
                        "   Bytes  Objects  Bytes now  Objects now  Type\n"
                        "+1.09 KB      +34    1.34 KB           42  Shop.Note\n"
                        "  +384 B      +12      480 B           15  Shop.Note[]\n"
                        "  +384 B      +12      480 B           15  Shop.Row\n"
                        "  +384 B      +12      480 B           15  "
                        "System.Collections.Generic.List<Shop.Note>\n"
                        "\n"
                        "Where the growth starts:\n"
                        "\n"
                        "1. Shop.Cart._rows grew by 1.92 KB (+60 objects)\n"
                        "\n"
                        "     static App.Root\n"
                        "     Cart\n"
                        "       ._rows                          <- the holder\n"
                        "     List<Row>\n"
                        "       []                              <- grows\n"
                        "     Row\n"
                        "       ._notes\n"
                        "     List<Note>\n"
                        "       []\n"
                        "     Note\n"
                        "\n"
                        "   Objects: +30 x Note (+960 B)\n"
                        "            +10 x Note[] (+320 B)\n"
                        "            +10 x Row (+320 B)\n"
                        "\n"
                        "   A collection keeps all that is added to it. Remove each item when it "
                        "is done with, or give the\n"
                        "   collection a limit.\n"
                        "   See every path: genaware why new.db Shop.Note\n"
                        "   See inside:     genaware inspect new.db Shop.Cart._rows\n"
                        "\n"
                        "1 more holder grew by 320 B (--all lists every one).\n");
    assert_contains(ga_session_output(s, "diff", "old.db", "new.db", "--all"),
                    "2. Shop.Cart._undo grew by 320 B");
    assert_contains(ga_session_output(s, "diff", "old.db", "new.db", "--full"), "._items");
    assert_contains(ga_session_output(s, "diff", "new.db", "old.db", "--json"),
                    "{\"type\": \"Shop.Note\", \"objects_delta\": -34, \"bytes_delta\": -1088,");
    assert_contains(ga_session_output(s, "why", "new.db", "Shop.Note"),
                    "2. Shop.Row._notes holds 192 B");
    assert_contains(ga_session_output(s, "why", "new.db", "Shop.Note"),
                    "1. Shop.Cart._rows holds 1.15 KB");
}

static void rows_that_each_grow_have_their_own_field_named(void **state) {
    struct ga_session *s = *state;
    save_shop(s, "old.db", 10, 1, 0);
    save_shop(s, "new.db", 11, 20, 0);
    assert_string_equal(holders(s), "Shop.Row._notes +6784, Shop.Cart._rows +32");
}

static void what_a_fix_freed_does_not_hide_what_still_grows(void **state) {
    struct ga_session *s = *state;
    save_shop(s, "old.db", 100, 3, 0);
    save_shop(s, "new.db", 0, 3, 1);
    assert_string_equal(holders(s), "Shop.Cart._undo +160, Shop.Cart._rows -19200");
    const char *text = ga_session_output(s, "diff", "old.db", "new.db");
    assert_contains(text, "starts:\n\n1. Shop.Cart._undo grew by 160 B");
    assert_contains(text, "What shrank:\n\n1. Shop.Cart._rows shrank by 19.2 KB (-600 objects)");
    assert_contains(text, "genaware why old.db Shop.Note");
}

static void a_service_is_matched_by_name_wherever_its_path_runs(void **state) {
    struct ga_session *s = *state;
    ga_object_id host = ga_analyzed_rooted(&s->heap, "Shop.Host");
    add_rows(s, ga_analyzed_path(&s->heap, host, "_cart | Shop.Cart"), "_rows | " ROWS, 50, 1);
    ga_session_save(s, "old.db");
    ga_analyzed_path(&s->heap, GA_NONE, "Shop.Garbage | _note | Shop.Note");
    host = ga_analyzed_rooted(&s->heap, "Shop.Host");
    add_rows(s, ga_analyzed_path(&s->heap, host, "_scope | Shop.Scope | Cart | Shop.Cart"),
             "_rows | " ROWS, 52, 1);
    ga_session_save(s, "new.db");
    assert_string_equal(holders(s),
                        "Shop.Cart._rows +256, Shop.Host._scope +64, Shop.Host._cart -32");
}

static void an_array_that_only_gets_larger_is_growth(void **state) {
    struct ga_session *s = *state;
    for (int side = 0; side < GA_SIDE_COUNT; side++) {
        ga_object_id cart = ga_analyzed_rooted(&s->heap, "Shop.Cart");
        ga_object_id log = ga_build_old(&s->heap.builder, "System.Byte[]", 100000 + side * 900000);
        s->heap.builder.heap.age[log].space = GA_SPACE_LARGE;
        ga_build_ref(&s->heap.builder, cart, "_log", log);
        ga_session_save(s, side == GA_OLD ? "old.db" : "new.db");
    }
    assert_string_equal(holders(s), "Shop.Cart._log +900000");
    assert_contains(ga_session_output(s, "diff", "old.db", "new.db"), "resized Byte[] (+900 KB)");
}

static void a_new_local_is_not_blamed_for_its_fields(void **state) {
    struct ga_session *s = *state;
    ga_analyzed_rooted(&s->heap, "Shop.Host");
    ga_session_save(s, "old.db");
    ga_analyzed_rooted(&s->heap, "Shop.Host");
    ga_object_id cart = ga_analyzed_path(&s->heap, GA_NONE, "Shop.Cart");
    ga_build_root(&s->heap.builder, GA_ROOT_STACK, "Shop.Program.Main", cart);
    add_rows(s, cart, "_rows | " ROWS, 10, 1);
    ga_session_save(s, "new.db");
    assert_string_equal(holders(s),
                        "Shop.Cart._rows +1344, stack of Shop.Program.Main -> Shop.Cart +32");
}

static void random_heaps_add_up_and_equal_themselves(void **state) {
    struct ga_session *s = *state;
    struct ga_random random = ga_random_seed(7);
    for (int round = 0; round < 20; round++) {
        require(round == 0 || (remove("old.db") == 0 && remove("new.db") == 0));
        ga_random_heap(&s->heap.builder, &random, 200);
        ga_session_save(s, "old.db");
        ga_random_heap(&s->heap.builder, &random, 200);
        ga_session_save(s, "new.db");
        holders(s);
        assert_contains(ga_session_output(s, "diff", "new.db", "new.db", "--json"),
                        "\"types\": [],\n  \"holders\": []");
    }
}

static void mistakes_are_pointed_out(void **state) {
    struct ga_session *s = *state;
    save_shop(s, "old.db", 1, 1, 0);
    save_shop(s, "new.db", 2, 1, 0);
    assert_contains(ga_session_output(s, "diff", "old.db", "old.db"), "No type grew or shrank.");
    ga_session_alter("old.db", "UPDATE capture SET time = '2026-01-01T10:00:00.000Z';"
                               "INSERT INTO warnings(text) VALUES('3 types have no name.')");
    ga_session_alter("new.db", "UPDATE capture SET time = '2026-01-01T10:05:00.000Z'");
    const char *text = ga_session_output(s, "diff", "new.db", "old.db");
    assert_contains(text, "Warning: The old dump is the later one");
    assert_contains(text, "Warning: In the new dump: 3 types have no name.");
    assert_null(strstr(ga_session_output(s, "diff", "old.db", "new.db"), "the later one"));

    assert_refused(s, 3, "cannot open missing.db", "diff", "old.db", "missing.db");
    ga_session_alter("new.db", "UPDATE chain_groups SET parent_id = id");
    assert_refused(s, 3, "new.db is damaged", "diff", "old.db", "new.db");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ga_session_test(new_rows_are_put_down_to_their_list),
        ga_session_test(rows_that_each_grow_have_their_own_field_named),
        ga_session_test(what_a_fix_freed_does_not_hide_what_still_grows),
        ga_session_test(a_service_is_matched_by_name_wherever_its_path_runs),
        ga_session_test(an_array_that_only_gets_larger_is_growth),
        ga_session_test(a_new_local_is_not_blamed_for_its_fields),
        ga_session_test(random_heaps_add_up_and_equal_themselves),
        ga_session_test(mistakes_are_pointed_out),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
