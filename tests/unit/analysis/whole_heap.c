/* What stands beside the findings: scanned arrays, retainers and groups. */
#include "analysis/chains/groups.h"
#include "support/analyzed.h"

#include <inttypes.h>
#include <stdio.h>

#define LIST "System.Collections.Generic.List<T>"

static void add_array(struct ga_analyzed *t, ga_object_id owner, const char *field, uint64_t slots,
                      const char *element) {
    struct ga_builder *b = &t->builder;
    ga_type_id type = ga_build_type(b, "Shop.Row[]");
    const struct ga_type *layout = &b->heap.types.items[type];
    uint64_t size = layout->header_size + slots * layout->element_size;
    ga_object_id array = ga_build_old(b, "Shop.Row[]", size);
    ga_build_ref(b, owner, field, array);
    ga_analyzed_path(t, array, element);
}

static void large_old_arrays_with_young_elements_are_listed_by_holder(void **state) {
    struct ga_analyzed *t = *state;
    ga_object_id owner = ga_analyzed_rooted(t, "Shop.Grid");
    add_array(t, owner, "_tiles", 20000, "[] | *Shop.Row");
    add_array(t, owner, "_tiles", 30000, "[] | *Shop.Row");
    add_array(t, owner, "_cells", 1000000, "[] | *Shop.Row");
    add_array(t, owner, "_small", 100, "[] | *Shop.Row");
    add_array(t, owner, "_settled", 1000000, "[] | Shop.Row");
    ga_analyzed_run(t);
    require(t->analysis.conclusions.scanned_arrays.count == 2);
    const struct ga_scanned_array *rows = t->analysis.conclusions.scanned_arrays.items;
    assert_string_equal(rows[0].holder, "Shop.Grid._cells");
    assert_int_equal(rows[0].slots, 1000000);
    assert_string_equal(rows[1].holder, "Shop.Grid._tiles");
    assert_string_equal(rows[1].type, "Shop.Row[]");
    assert_int_equal(rows[1].arrays, 2);
    assert_int_equal(rows[1].slots, 50000);
    assert_int_equal(rows[1].young_refs, 2);
}

static void retainers_share_no_bytes_and_are_named_by_holder(void **state) {
    struct ga_analyzed *t = *state;
    ga_object_id service = ga_analyzed_path(t, ga_analyzed_rooted(t, "Shop.Host"), "_s | Shop.Svc");
    ga_object_id rows = ga_analyzed_path(t, service, "_rows | " LIST " | _items | Shop.Row[]");
    for (int i = 0; i < 1000; i++)
        ga_analyzed_path(t, rows, "[] | Shop.Row | Name | System.String");
    ga_object_id node = ga_analyzed_path(t, service, "_log | Shop.Node");
    for (int i = 0; i < 500; i++) {
        ga_analyzed_path(t, node, "Text | System.String");
        node = ga_analyzed_path(t, node, "Next | Shop.Node");
    }
    for (int i = 0; i < 100; i++)
        ga_build_root(&t->builder, GA_ROOT_HANDLE, NULL, ga_analyzed_path(t, GA_NONE, "Shop.Job"));
    ga_build_old(&t->builder, "Shop.Garbage", 1000000);
    ga_analyzed_run(t);
    const ga_finding_list *retainers = &t->analysis.conclusions.retainers;
    assert_string_equal(ga_analyzed_list(t, retainers),
                        "held Shop.Svc._rows: 64064 in 2002\n"
                        "held Shop.Svc._log: 32032 in 1001\n"
                        "held GC handle to Shop.Job: 3200 in 100\n");
    assert_string_equal(ga_analyzed_chain(t, &retainers->items[0]),
                        "static Shop.App.Root\n"
                        "Shop.Host ._s\n"
                        "Shop.Svc ._rows HOLDER\n" LIST " ._items as []\n"
                        "Shop.Row[] .[] INTERNAL\n"
                        "Shop.Row .Name\n"
                        "System.String\n");
    assert_string_equal(retainers->items[0].pattern, "growing-collection");
    assert_string_equal(retainers->items[2].pattern, "unfreed-handle");
}

static void a_retainer_has_the_fingerprint_of_the_same_finding(void **state) {
    struct ga_analyzed *t = *state;
    ga_analyzed_path(t, ga_analyzed_rooted(t, "Shop.Cart"), "_rows | Shop.Row[] | [] | *Shop.Row");
    const struct ga_finding *finding = ga_analyzed_run(t);
    require(t->analysis.conclusions.retainers.count > 0);
    assert_string_equal(t->analysis.conclusions.retainers.items[0].fingerprint,
                        finding->fingerprint);
}

static const char *list_groups(struct ga_analyzed *t) {
    ga_text_truncate(&t->text, 0);
    for (size_t i = 0; i < t->analysis.groups.tree.count; i++) {
        const struct ga_chain_node *group = &t->analysis.groups.tree.items[i];
        if (group->parent == GA_NONE) {
            ga_text_format(&t->text, "%zu %s\n", i, group->type);
            continue;
        }
        ga_text_format(&t->text, "%zu in %u .%s: %" PRIu64 " %s by %s", i, group->parent,
                       group->field ? group->field : "", group->objects, group->type,
                       group->holder);
        if (group->repeat_field != NULL)
            ga_text_format(&t->text, ", .%s x%u", group->repeat_field, group->repeat);
        if (group->flags & GA_NODE_INTERNAL)
            ga_text_format(&t->text, ", internal as %s", group->folded_field);
        ga_text_add(&t->text, "\n");
    }
    return ga_text_string(&t->text);
}

static void groups_fold_lists_and_trees(void **state) {
    struct ga_analyzed *t = *state;
    ga_object_id owner = ga_analyzed_rooted(t, "Shop.Svc");
    ga_object_id node = ga_analyzed_path(t, owner, "_log | Shop.Node");
    for (int i = 0; i < 100; i++)
        node = ga_analyzed_path(t, node, "Next | Shop.Node");
    ga_object_id dir = ga_analyzed_path(t, owner, "_top | Shop.Dir");
    for (int i = 0; i < 5; i++) {
        ga_object_id array = ga_analyzed_path(t, dir, "Dirs | " LIST " | _items | Shop.Dir[]");
        ga_analyzed_path(t, array, "[] | Shop.Dir");
        dir = ga_analyzed_path(t, array, "[] | Shop.Dir");
    }
    ga_object_id garbage = ga_analyzed_path(t, GA_NONE, "Shop.Node");
    ga_analyzed_run(t);
    assert_string_equal(list_groups(t),
                        "0 static Shop.App.Root\n"
                        "1 in 0 .: 1 Shop.Svc by Shop.App.Root\n"
                        "2 in 1 ._log: 101 Shop.Node by Shop.Svc._log, .Next x100\n"
                        "3 in 1 ._top: 11 Shop.Dir by Shop.Svc._top, .Dirs x5\n"
                        "4 in 3 .Dirs: 5 " LIST " by Shop.Svc._top\n"
                        "5 in 4 ._items: 5 Shop.Dir[] by Shop.Svc._top, internal as []\n");
    assert_int_equal(ga_ids_get(&t->analysis.groups.of_object, garbage), GA_NONE);
}

static void groups_go_by_the_field_and_not_by_a_stacks_pointer_past_it(void **state) {
    struct ga_analyzed *t = *state;
    ga_object_id owner = ga_analyzed_path(t, GA_NONE, "Shop.Svc");
    ga_build_root(&t->builder, GA_ROOT_STACK, "Shop.Svc.Add",
                  ga_analyzed_path(t, owner, "_rows | Shop.Row[]"));
    ga_build_root(&t->builder, GA_ROOT_STACK, "Shop.App.Main", owner);
    ga_analyzed_run(t);
    assert_string_equal(list_groups(t), "0 stack of Shop.App.Main\n"
                                        "1 in 0 .: 1 Shop.Svc by stack of Shop.App.Main\n"
                                        "2 in 1 ._rows: 1 Shop.Row[] by Shop.Svc._rows\n");
}

static void too_many_groups_are_merged_by_type_with_a_warning(void **state) {
    struct ga_analyzed *t = *state;
    enum {
        SIDE = 500
    };
    _Static_assert(SIDE * SIDE > GA_GROUPS_LIMIT, "the heap must have too many paths");
    struct ga_builder *b = &t->builder;
    ga_object_id top = ga_analyzed_rooted(t, "System.Top");
    ga_field_id fields[SIDE];
    for (int i = 0; i < SIDE; i++) {
        char name[16];
        snprintf(name, sizeof name, "f%d", i);
        fields[i] = ga_build_field(b, "System.Wide", name, 0);
    }
    for (int i = 0; i < SIDE; i++) {
        ga_object_id wide = ga_build_old(b, "System.Wide", 32);
        ga_build_ref_by(b, top, fields[i], wide);
        for (int j = 0; j < SIDE; j++)
            ga_build_ref_by(b, wide, fields[j], ga_build_old(b, "System.String", 32));
    }
    ga_analyzed_run(t);
    require(t->analysis.groups.tree.count == GA_GROUPS_LIMIT + 2);
    const struct ga_chain_node *rest = &t->analysis.groups.tree.items[GA_GROUPS_LIMIT + 1];
    assert_string_equal(t->analysis.groups.tree.items[rest->parent].type, "(other paths)");
    assert_int_equal(rest->objects, 50502);
    require(b->heap.warnings.count == 1);
    assert_contains(b->heap.warnings.items[0].text, "the 50502 objects");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ga_analyzed_test(large_old_arrays_with_young_elements_are_listed_by_holder),
        ga_analyzed_test(retainers_share_no_bytes_and_are_named_by_holder),
        ga_analyzed_test(a_retainer_has_the_fingerprint_of_the_same_finding),
        ga_analyzed_test(groups_fold_lists_and_trees),
        ga_analyzed_test(groups_go_by_the_field_and_not_by_a_stacks_pointer_past_it),
        ga_analyzed_test(too_many_groups_are_merged_by_type_with_a_warning),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
