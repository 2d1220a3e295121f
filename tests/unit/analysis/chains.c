/* Chains, and the types and methods of a finding. */
#include "support/analyzed.h"

#include <stdio.h>

#define LIST "System.Collections.Generic.List<T>"
#define DICTIONARY "System.Collections.Generic.Dictionary<K, V>"

static void a_list_folds_to_its_whole_length(void **state) {
    struct ga_analyzed *t = *state;
    ga_analyzed_leak_list(t);
    const struct ga_finding *finding = ga_analyzed_run(t);
    assert_string_equal(ga_analyzed_chain(t, finding), "stack of Shop.App.Main\n"
                                                       "Shop.Owner .leak HOLDER CROSSES\n"
                                                       "Shop.Node .prev x1000\n"
                                                       "Shop.Node .weight\n"
                                                       "System.Byte[]\n");
    assert_int_equal(finding->chain.items[1].gen_before, 2);
    assert_int_equal(finding->chain.items[2].gen_before, 0);
    assert_int_equal(finding->chain.items[2].gen, 1);
    require(finding->types.count == 2);
    assert_string_equal(finding->types.items[0].type, "System.Byte[]");
    assert_int_equal(finding->types.items[0].bytes, 1024000);
    assert_int_equal(finding->types.items[1].objects, 1001);
}

static void a_very_long_old_list_is_one_step(void **state) {
    struct ga_analyzed *t = *state;
    ga_object_id node = ga_analyzed_path(t, ga_analyzed_rooted(t, "Shop.Log"), "_head | Shop.Node");
    for (int i = 0; i < 300000; i++) {
        ga_object_id next = ga_build_old(&t->builder, "Shop.Node", 32);
        ga_build_ref(&t->builder, node, "Next", next);
        node = next;
    }
    ga_analyzed_path(t, node, "Next | *Shop.Node");
    assert_string_equal(ga_analyzed_chain(t, ga_analyzed_run(t)), "static Shop.App.Root\n"
                                                                  "Shop.Log ._head HOLDER\n"
                                                                  "Shop.Node .Next x300000\n"
                                                                  "Shop.Node .Next CROSSES\n"
                                                                  "Shop.Node\n");
}

static void cycles_of_several_steps_fold(void **state) {
    struct ga_analyzed *t = *state;
    ga_object_id last = ga_analyzed_path(t, ga_analyzed_rooted(t, "Shop.Log"), "_all | *Shop.A");
    for (int i = 0; i < 50; i++)
        last = ga_analyzed_path(t, last, "b | *Shop.B | a | *Shop.A");
    last = ga_analyzed_path(t, last, "tree | *Shop.Dir");
    for (int i = 0; i < 7; i++)
        last =
            ga_analyzed_path(t, last, "Dirs | *" LIST " | _items | *Shop.Dir[] | [] | *Shop.Dir");
    assert_string_equal(ga_analyzed_chain(t, ga_analyzed_run(t)),
                        "static Shop.App.Root\n"
                        "Shop.Log ._all HOLDER CROSSES\n"
                        "Shop.A .b x50\n"
                        "Shop.B .a x50\n"
                        "Shop.A .tree\n"
                        "Shop.Dir .Dirs x7\n" LIST " ._items x7 as []\n"
                        "Shop.Dir[] .[] x7 INTERNAL\n"
                        "Shop.Dir\n");
}

static void a_dictionarys_insides_are_marked_and_its_entries_outweigh_its_buckets(void **state) {
    struct ga_analyzed *t = *state;
    ga_object_id map = ga_analyzed_path(t, ga_analyzed_rooted(t, "Shop.Cart"), "_by | " DICTIONARY);
    ga_build_ref(&t->builder, map, "_buckets", ga_build_young(&t->builder, "System.Int32[]", 200));
    ga_object_id entries = ga_analyzed_path(t, map, "_entries | " DICTIONARY "+Entry[]");
    for (int i = 0; i < 10; i++)
        ga_analyzed_path(t, entries, "value | *" LIST " | _items | *System.Byte[]");
    const struct ga_finding *finding = ga_analyzed_run(t);
    assert_string_equal(ga_analyzed_chain(t, finding),
                        "static Shop.App.Root\n"
                        "Shop.Cart ._by HOLDER\n" DICTIONARY " ._entries as [value]\n" DICTIONARY
                        "+Entry[] .value CROSSES INTERNAL\n" LIST " ._items\n"
                        "System.Byte[]\n");
    assert_int_equal(finding->edges, 11);
}

static void an_event_counts_its_subscribers(void **state) {
    struct ga_analyzed *t = *state;
    struct ga_builder *b = &t->builder;
    ga_object_id event = ga_build_young(b, "System.Action", 64);
    ga_build_static(b, "Shop.Theme", "Changed", event);
    ga_object_id list = ga_analyzed_path(t, event, "_invocationList | *System.Object[]");
    for (int i = 0; i < 3; i++) {
        ga_object_id entry = ga_analyzed_path(t, list, "[] | *System.Action");
        ga_build_call(b, entry, i == 0 ? "Shop.Menu.Redraw" : "Shop.View.Repaint");
        if (i > 0)
            ga_analyzed_path(t, entry,
                             "_target | *Shop.View | _load | *Shop.V.Load (state machine)");
    }
    const struct ga_finding *finding = ga_analyzed_run(t);
    assert_string_equal(ga_analyzed_chain(t, finding),
                        "static Shop.Theme.Changed HOLDER CROSSES\n"
                        "System.Action ._invocationList as [subscriber]\n"
                        "System.Object[] .[] INTERNAL\n"
                        "System.Action ._target calls Shop.View.Repaint\n"
                        "Shop.View ._load\n"
                        "Shop.V.Load (state machine) calls Shop.V.Load\n");
    require(finding->methods.count == 3);
    assert_string_equal(finding->methods.items[0].method, "Shop.V.Load");
    assert_string_equal(finding->methods.items[1].method, "Shop.View.Repaint");
    assert_int_equal(finding->methods.items[1].count, 2);
    assert_int_equal(finding->methods.items[2].count, 1);
}

static void garbage_has_no_root(void **state) {
    struct ga_analyzed *t = *state;
    ga_analyzed_path(t, GA_NONE, "Shop.Batch | _job | Shop.Job | _output | *System.String");
    assert_string_equal(ga_analyzed_chain(t, ga_analyzed_run(t)),
                        "no root\n"
                        "Shop.Job ._output HOLDER CROSSES\n"
                        "System.String\n");
}

static void a_list_that_was_dropped_after_one_promotion_is_work_in_flight(void **state) {
    struct ga_analyzed *t = *state;
    ga_object_id array = ga_build_object(&t->builder, "Shop.Row[]", 32, 1, 1, false);
    ga_object_id kept = ga_build_object(&t->builder, "Shop.Line[]", 32, 1, 1, false);
    ga_object_id job = ga_build_object(&t->builder, "Shop.Job", 32, 1, 1, false);
    ga_build_ref(&t->builder, ga_build_old(&t->builder, "Shop.Order", 32), "_lines", kept);
    ga_build_ref(&t->builder, array, "[]", ga_build_young(&t->builder, "Shop.Row", 3000));
    ga_build_ref(&t->builder, kept, "[]", ga_build_young(&t->builder, "Shop.Line", 2000));
    ga_build_ref(&t->builder, job, "_output", ga_build_young(&t->builder, "System.String", 1000));
    assert_findings(t, "dead-holder Shop.Line[]: 2000 in 1\n"
                       "dead-holder Shop.Job._output: 1000 in 1\n"
                       "stack Shop.Row[]: 3000 in 1\n");
    assert_contains(ga_analyzed_chain(t, &t->analysis.conclusions.findings.items[2]), "no root\n");
}

static ga_object_id add_unlike_objects(struct ga_analyzed *t, ga_object_id last, const char *age) {
    for (int i = 0; i < 500; i++) {
        char path[64];
        snprintf(path, sizeof path, "next | %sSystem.Step%d", age, i);
        last = ga_analyzed_path(t, last, path);
    }
    return last;
}

static void a_long_chain_keeps_its_ends_its_holder_and_its_crossing(void **state) {
    struct ga_analyzed *t = *state;
    ga_object_id last = add_unlike_objects(t, ga_analyzed_rooted(t, "System.Top"), "");
    last = ga_analyzed_path(t, last, "cart | Shop.Cart | _rows | System.Rows");
    add_unlike_objects(t, add_unlike_objects(t, last, ""), "*");
    const struct ga_finding *finding = ga_analyzed_run(t);
    const char *chain = ga_analyzed_chain(t, finding);
    assert_in_range(finding->chain.count, 10, 42);
    assert_contains(chain, "static Shop.App.Root\nSystem.Top .next\n");
    assert_contains(chain, "\nShop.Cart ._rows HOLDER\nSystem.Rows .next\n");
    assert_contains(chain, "\nSystem.Step499 .next CROSSES\nSystem.Step0 .next\n");
    assert_contains(chain, "\n(more objects)\n");
    assert_true(ga_ends_with(chain, "\nSystem.Step499\n"));
}

static void many_findings_below_one_long_list_do_not_each_climb_it(void **state) {
    struct ga_analyzed *t = *state;
    ga_object_id node = ga_analyzed_rooted(t, "Shop.Node");
    for (int i = 0; i < 50000; i++)
        node = ga_analyzed_path(t, node, "Next | Shop.Node");
    for (int i = 0; i < 100; i++) {
        char path[64];
        snprintf(path, sizeof path, "Part | Shop.Part%d | _name | *System.String", i);
        ga_analyzed_path(t, node, path);
    }
    const struct ga_finding *findings = ga_analyzed_run(t);
    require(t->analysis.conclusions.findings.count == 100);
    assert_contains(ga_analyzed_chain(t, &findings[0]), "Root\nShop.Node .Next x50000\n");
    assert_contains(ga_analyzed_chain(t, &findings[99]), "Root\n(more objects)\nShop.Node");
    assert_contains(ga_analyzed_chain(t, &findings[99]), "._name HOLDER CROSSES\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ga_analyzed_test(a_list_folds_to_its_whole_length),
        ga_analyzed_test(a_very_long_old_list_is_one_step),
        ga_analyzed_test(cycles_of_several_steps_fold),
        ga_analyzed_test(a_dictionarys_insides_are_marked_and_its_entries_outweigh_its_buckets),
        ga_analyzed_test(an_event_counts_its_subscribers),
        ga_analyzed_test(garbage_has_no_root),
        ga_analyzed_test(a_list_that_was_dropped_after_one_promotion_is_work_in_flight),
        ga_analyzed_test(a_long_chain_keeps_its_ends_its_holder_and_its_crossing),
        ga_analyzed_test(many_findings_below_one_long_list_do_not_each_climb_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
