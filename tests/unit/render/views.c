/* `report --folded`, the dominator groups, and the file that --html writes. What a browser makes of
 * that file is tested in tests/e2e/test_pages.py. */
#include "analysis/summaries/dominator_groups.h"
#include "support/random_heap.h"
#include "support/session.h"

#include <stdio.h>
#include <sys/stat.h>

#define LIST "System.Collections.Generic.List<Shop.Row>"

static void save_shop(struct ga_session *s, const char *path) {
    ga_object_id cart = ga_analyzed_rooted(&s->heap, "Shop.Cart");
    ga_object_id rows = ga_analyzed_path(&s->heap, cart, "_rows | " LIST " | _items | Shop.Row[]");
    for (int i = 0; i < 3; i++)
        ga_analyzed_path(&s->heap, rows, "[] | *Shop.Row");
    ga_analyzed_path(&s->heap, cart, "_odd | Shop.A;B\n</script>");
    ga_analyzed_path(&s->heap, GA_NONE, "Shop.Garbage");
    ga_session_save(s, path);
}

static void folded_stacks_have_the_live_bytes_by_chain(void **state) {
    struct ga_session *s = *state;
    save_shop(s, "a.db");
    assert_string_equal(ga_session_output(s, "report", "a.db", "--folded"),
                        "static Shop.App.Root;Shop.Cart 32\n"
                        "static Shop.App.Root;Shop.Cart;Shop.Cart._rows;" LIST " 64\n"
                        "static Shop.App.Root;Shop.Cart;Shop.Cart._odd;Shop.A:B\\n</script> 32\n"
                        "static Shop.App.Root;Shop.Cart;Shop.Cart._rows;" LIST ";Shop.Row 96\n");
    assert_contains(ga_session_output(s, "report", "a.db", "--folded", "--full"),
                    LIST ";Shop.Row[];Shop.Row 96\n");
    save_shop(s, "b.db");
    assert_refused(s, 2, "name one dump", "report", "a.db", "b.db", "--folded");
    assert_refused(s, 2, "either --folded or --json", "report", "a.db", "--folded", "--json");
}

/* A path of objects whose types all differ, and are spelled to be costly in a page. */
static void add_path(struct ga_session *s, ga_object_id from, int id, int length, int name_length) {
    struct ga_text name = {0};
    for (int step = 0; step < length; step++) {
        ga_text_truncate(&name, 0);
        ga_text_format(&name, "Shop.T%d_%d", id, step);
        while ((int)name.bytes.count < name_length)
            ga_text_add(&name, "</");
        ga_object_id next = ga_build_young(&s->heap.builder, ga_text_string(&name), 24);
        ga_text_truncate(&name, 0);
        ga_text_format(&name, "_f%d", id);
        ga_build_ref(&s->heap.builder, from, ga_text_string(&name), next);
        from = next;
    }
    ga_text_free(&name);
}

static void a_deep_chain_ends_in_one_frame_with_all_its_bytes(void **state) {
    struct ga_session *s = *state;
    add_path(s, ga_analyzed_rooted(&s->heap, "Shop.Cart"), 0, 1000, 0);
    ga_session_save(s, "a.db");
    assert_contains(ga_session_output(s, "report", "a.db", "--folded"), ";(deeper) 22512\n");
}

static void a_page_stays_small_and_says_what_it_left_out(void **state) {
    struct ga_session *s = *state;
    save_shop(s, "small.db");
    ga_object_id cart = ga_analyzed_rooted(&s->heap, "Shop.Cart");
    for (int id = 0; id < 120; id++)
        add_path(s, cart, id, 30, 1200);
    ga_session_save(s, "a.db");
    const char *page = ga_session_output(s, "report", "a.db", "--html", "-");
    assert_in_range(strlen(page), 2000000, 5000000);
    assert_contains(page, " of the 120 findings;");
    assert_contains(page, " of the 3,601 types, the smallest;");
    assert_contains(page, "The smallest branches of the dominator tree");
    assert_contains(page, "Names are cut after 1,000 bytes.");
    page = ga_session_output(s, "diff", "small.db", "a.db", "--html", "-");
    assert_in_range(strlen(page), 2000000, 5000000);
    assert_contains(page, " of the 120 holders that grew;");
}

static void html_replaces_a_page_and_never_a_dump(void **state) {
    struct ga_session *s = *state;
    save_shop(s, "a.db");
    save_shop(s, "b.db");
    for (int i = 0; i < 2; i++) {
        assert_int_equal(ga_session_run(s, "report", "a.db", "--html", "page.html"), 0);
        assert_string_equal(ga_text_string(&s->out), "");
    }
    struct stat status;
    require(stat("page.html", &status) == 0);
    assert_int_equal(status.st_size, strlen(ga_session_output(s, "report", "a.db", "--html=-")));
    assert_contains(ga_session_output(s, "report", "a.db", "b.db", "--html=-"), "In 2 of 2 dumps");

    assert_refused(s, 2, "would overwrite the capture a.db", "report", "--html", "a.db", "b.db");
    assert_contains(ga_session_output(s, "report", "a.db"), "Shop.Cart._rows");
    assert_refused(s, 3, "cannot write no/page.html", "report", "a.db", "--html", "no/page.html");
    assert_refused(s, 3, "No space left", "report", "a.db", "--html", "/dev/full");
    assert_refused(s, 2, "needs the name of a file", "report", "a.db", "--html=");
    ga_session_alter("a.db", "UPDATE dominator_groups SET parent_id = id");
    assert_refused(s, 3, "a.db is damaged", "report", "a.db", "--html", "page.html");
}

static ga_dominator_groups groups_of(struct ga_analyzed *test, size_t most) {
    ga_dominator_groups groups = {0};
    require(ga_dominator_groups_compute(&test->builder.heap, &test->analysis, most, &groups));
    return groups;
}

static void a_list_is_one_dominator_group(void **state) {
    struct ga_analyzed *test = *state;
    ga_object_id node = ga_analyzed_rooted(test, "Shop.Cart");
    for (int i = 0; i < 100; i++) {
        node = ga_analyzed_path(test, node, "Next | Shop.Node");
        ga_analyzed_path(test, node, "Name | System.String");
    }
    ga_analyzed_run(test);
    ga_dominator_groups groups = groups_of(test, 2);
    require(groups.count == 2);
    assert_int_equal(groups.items[1].parent, 0);
    assert_int_equal(groups.items[1].objects, 100);
    assert_int_equal(groups.items[1].retained, 200 * 32);
    assert_int_equal(groups.items[1].largest, 1);
    ga_array_free(&groups);
}

static void a_dominator_group_names_the_holder_of_most_bytes(void **state) {
    struct ga_analyzed *test = *state;
    ga_object_id cart = ga_analyzed_rooted(test, "Shop.Cart");
    ga_object_id largest = ga_build_young(&test->builder, "Shop.Note", 100);
    ga_build_ref(&test->builder, cart, "_title", largest);
    ga_object_id lists[] = {ga_analyzed_path(test, cart, "_notes | Shop.Note[]"),
                            ga_analyzed_path(test, cart, "_notes | Shop.Note[]")};
    for (int i = 0; i < 10; i++)
        ga_build_ref(&test->builder, lists[1], "[]",
                     ga_analyzed_path(test, lists[0], "[] | Shop.Note"));
    ga_analyzed_run(test);
    ga_dominator_groups groups = groups_of(test, 2);
    require(groups.count == 2);
    assert_int_equal(groups.items[1].objects, 11);
    assert_int_equal(groups.items[1].largest, largest);
    assert_string_equal(groups.items[1].holder, "Shop.Cart._notes");
    ga_array_free(&groups);
}

static void dominator_groups_at_the_top_retain_what_their_objects_do(void **state) {
    struct ga_analyzed *test = *state;
    struct ga_random random = ga_random_seed(8);
    for (int round = 0; round < 100; round++) {
        ga_random_heap(&test->builder, &random, 200);
        ga_analyzed_run(test);
        const struct ga_heap *heap = &test->builder.heap;
        const struct ga_dominators *dominators = &test->analysis.dominators;
        ga_dominator_groups groups = groups_of(test, SIZE_MAX);
        uint64_t objects = 0;
        for (size_t i = 0; i < groups.count; i++) {
            const struct ga_dominator_group *group = &groups.items[i];
            uint64_t retained = 0;
            for (ga_object_id object = 0; object < heap->object_count; object++) {
                if (dominators->dominator[object] == GA_NONE &&
                    ga_heap_type(heap, object) == group->type)
                    retained += ga_sizes_get(&dominators->retained, object);
            }
            require(group->parent == GA_NONE ? group->retained == retained : group->parent < i);
            objects += group->objects;
        }
        assert_int_equal(objects, test->analysis.paths.live_count);
        ga_array_free(&groups);
        ga_analyzed_free(test);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ga_session_test(folded_stacks_have_the_live_bytes_by_chain),
        ga_session_test(a_deep_chain_ends_in_one_frame_with_all_its_bytes),
        ga_session_test(a_page_stays_small_and_says_what_it_left_out),
        ga_session_test(html_replaces_a_page_and_never_a_dump),
        ga_analyzed_test(a_list_is_one_dominator_group),
        ga_analyzed_test(a_dominator_group_names_the_holder_of_most_bytes),
        ga_analyzed_test(dominator_groups_at_the_top_retain_what_their_objects_do),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
