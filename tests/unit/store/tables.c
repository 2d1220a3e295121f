/* The small tables of one dump, row for row. */
#include "support/dump_fixture.h"

#define ODD_NAME "Shop.\"Cart\";\\\n\xC3\xA9"

static void build_heap(struct ga_builder *b) {
    ga_object_id cart = ga_build_old(b, "Shop.Cart", 24);
    ga_object_id action = ga_build_young(b, "System.Action", 64);
    ga_object_id local = ga_build_old(b, "Shop.Cart", 24);
    ga_build_old(b, "Shop.Cart", 24);
    ga_build_ref(b, cart, "Changed", action);
    ga_build_call(b, action, "Shop.Poller.Tick");
    ga_build_static(b, "Shop.App", "Cart", cart);
    ga_build_inferred_root(b, action);
    ga_build_inferred_root(b, local);
    struct ga_heap *heap = ga_build_finish(b);
    heap->types.items[1].base = 0;
    heap->types.items[1].method = "Shop.Cart.Load";
    heap->capture = (struct ga_capture_info){.pid = 42,
                                             .runtime = ".NET 10.0.1",
                                             .gc_mode = "server",
                                             .command = "shop",
                                             .unix_time_ms = 1700000000007,
                                             .collection = 66,
                                             .gen = 1,
                                             .promoted_bytes = GA_UNKNOWN,
                                             .pause_us = 1500,
                                             .capture_us = 250,
                                             .trigger = GA_TRIGGER_SPIKE,
                                             .trigger_text = "It spiked."};
    struct ga_collection known = {65, 2500, 1, 0, 0, 3, 4, 5, 6, {7, 8, 9}, 10, 11, 12, 13, 0, 14};
    struct ga_collection unknown;
    memset(&unknown, 0xFF, sizeof unknown);
    unknown.number = 66;
    require(ga_array_push(&heap->collections, known) && ga_array_push(&heap->collections, unknown));
    require(ga_heap_warn(heap, "%d types have no name.", 3));
}

static void add_finding(ga_finding_list *list) {
    struct ga_finding finding = {.kind = GA_FINDING_HELD,
                                 .fingerprint = "1:ab",
                                 .bytes = 64,
                                 .objects = 1,
                                 .edges = 2,
                                 .pattern = "event",
                                 .advice = "Unsubscribe."};
    struct ga_step root = {"static Shop.App.Cart", .gen_before = GA_GEN_UNKNOWN,
                           .gen = GA_GEN_UNKNOWN, .repeat = 1, .flags = GA_STEP_ROOT};
    struct ga_step step = {"Shop.Cart", "Changed", "[subscriber]", "Tick", 1, 2, 7, 0};
    step.flags = GA_STEP_CROSSES | GA_STEP_INTERNAL;
    require(ga_array_push(&finding.holders, "A.b") && ga_array_push(&finding.holders, ODD_NAME));
    require(ga_array_push(&finding.types, (struct ga_type_share){"System.Action", 1, 64, false}));
    require(ga_array_push(&finding.methods, (struct ga_method_share){"Shop.Poller.Tick", 3, true}));
    require(ga_array_push(&finding.chain, root) && ga_array_push(&finding.chain, step));
    require(ga_array_push(list, finding));
}

static void add_conclusions(struct ga_analysis *analysis) {
    add_finding(&analysis->conclusions.findings);
    add_finding(&analysis->conclusions.retainers);
    analysis->conclusions.retainers.items[0].bytes = 88;
    ga_ids_set(&analysis->finding_of, 1, 0);
    require(ga_array_push(&analysis->conclusions.scanned_arrays,
                          (struct ga_scanned_array){"A.b", "Row[]", 1, 2, 3}));
    struct ga_groups *groups = &analysis->groups;
    struct ga_chain_node root = {.parent = GA_NONE, .type = "GC handle"};
    struct ga_chain_node group = {0,     0,          GA_NODE_INTERNAL,
                                  "T",   "f",        "[]",
                                  "A.M", "next",     5,
                                  "A.b", "A.b -> C", "p",
                                  "Do.", 3,          6,
                                  7,     2,          1,
                                  0,     0};
    require(ga_array_push(&groups->tree, root) && ga_array_push(&groups->tree, group));
    require(ga_array_push(&groups->examples, (struct ga_group_example){.type = GA_NONE}) &&
            ga_array_push(&groups->examples, (struct ga_group_example){.type = 1, .object = 1}));
}

static void every_small_table_has_its_rows(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"PRAGMA application_id", "1195724353\n"},
        {"PRAGMA user_version", "1\n"},
        {"PRAGMA journal_mode", "'delete'\n"},
        {"SELECT * FROM types",
         "1|'Shop.Cart'|NULL|NULL|NULL|'yours'\n2|'System.Action'|1|'Shop.Cart.Load'|NULL|'"
         "framework'\n3|'Shop.App'|NULL|NULL|NULL|'yours'\n"},
        {"SELECT * FROM fields", "1|1|'Changed'|0\n2|3|'Cart'|1\n"},
        {"SELECT * FROM roots", "1|'static'|'Shop.App.Cart'|1|0\n3|'stack'|NULL|3|1\n"},
        {"SELECT * FROM methods", "1|'Shop.Poller.Tick'\n"},
        {"SELECT * FROM capture", "42|'.NET 10.0.1'|66|1|4|136|NULL|1.5|0.25|112|1|'server'|'shop'|"
                                  "'2023-11-14T22:13:20.007Z'|'spike'|'It spiked.'\n"},
        {"SELECT number, time_ms, gen, reason IS NULL, background, pause_us, promoted_bytes,"
         " kept_bytes, heap_bytes, gen0_bytes, gen1_bytes, gen2_bytes, large_bytes, pinned_bytes"
         " FROM collections",
         "65|2.5|1|0|0|3|4|5|6|7|8|9|10|11\n"
         "66|NULL|NULL|1|NULL|NULL|NULL|NULL|NULL|NULL|NULL|NULL|NULL|NULL\n"},
        {"SELECT * FROM warnings", "'3 types have no name.'|'note'\n"},
        {"SELECT id, kind, fingerprint, objects, bytes, edges, pattern, advice FROM findings",
         "1|'held'|'1:ab'|1|64|2|'event'|'Unsubscribe.'\n"},
        {"SELECT value FROM findings, json_each(holders)", "'A.b'\n'" ODD_NAME "'\n"},
        {"SELECT * FROM finding_types", "1|'System.Action'|1|64\n"},
        {"SELECT * FROM finding_methods", "1|'Shop.Poller.Tick'|3\n"},
        {"SELECT * FROM retention_chains",
         "1|0|'static Shop.App.Cart'|NULL|NULL|NULL|1|NULL|NULL|1|0|0|0\n"
         "1|1|'Shop.Cart'|'Changed'|1|2|7|'[subscriber]'|'Tick'|0|1|0|1\n"},
        {"SELECT id, bytes FROM retainers", "1|88\n"},
        {"SELECT * FROM retainer_types", "1|'System.Action'|1|64\n"},
        {"SELECT * FROM retainer_methods", "1|'Shop.Poller.Tick'|3\n"},
        {"SELECT retainer_id, step FROM retainer_chains", "1|0\n1|1\n"},
        {"SELECT * FROM scanned_arrays", "'A.b'|'Row[]'|1|2|3\n"},
        {"SELECT * FROM chain_groups",
         "1|NULL|NULL|'GC handle'|NULL|NULL|NULL|0|NULL|0|0|0|NULL|NULL|NULL|NULL|NULL|0|0|0|0\n"
         "2|1|2|NULL|'f'|'[]'|'A.b'|1|'next'|5|6|7|2|'A.M'|'A.b -> C'|'p'|'Do.'|1|3|2|1\n"},
        {"SELECT * FROM cross_gen_refs", "1|'Shop.Cart'|2|'Changed'|2|'System.Action'|0|1\n"},
    };
    struct ga_dump_fixture fixture = {0};
    build_heap(&fixture.builder);
    ga_dump_fixture_prepare(&fixture);
    add_conclusions(&fixture.analysis);
    struct ga_error error;
    assert_ok(ga_dump_fixture_write(&fixture, &error), error);
    sqlite3 *dump = ga_database_open(fixture.scratch.path);
    for (size_t i = 0; i < GA_COUNT_OF(cases); i++)
        assert_rows(dump, cases[i][0], cases[i][1]);
    sqlite3_close(dump);
    ga_dump_fixture_free(&fixture);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_small_table_has_its_rows)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
