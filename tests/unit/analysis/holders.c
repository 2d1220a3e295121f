/* Kinds, the holder rule, joint findings and fingerprints. */
#include "support/analyzed.h"

#include <stdio.h>

#define LIST "System.Collections.Generic.List<T>"
#define TIMER "System.Threading.TimerQueueTimer"

static void kinds_go_in_order_and_stacks_are_listed_last(void **state) {
    struct ga_analyzed *t = *state;
    struct ga_builder *b = &t->builder;
    ga_object_id held = ga_analyzed_path(t, ga_analyzed_rooted(t, "Shop.Cart"), "_last | *Shop.A");
    ga_object_id in_flight = ga_build_young(b, "Shop.B", 1000);
    ga_object_id finalized = ga_build_young(b, "Shop.C", 64);
    ga_object_id dead = ga_build_old(b, "Shop.Job", 24);
    ga_object_id all[] = {held, in_flight, finalized, ga_build_young(b, "Shop.D", 96)};
    for (size_t i = 0; i < GA_COUNT_OF(all); i++) {
        ga_build_ref(b, dead, "_output", all[i]);
        if (i < 3)
            ga_build_root(b, GA_ROOT_FINALIZER, NULL, all[i]);
        if (i < 2)
            ga_build_root(b, GA_ROOT_STACK, "Shop.App.Main", all[i]);
    }
    assert_findings(t, "dead-holder Shop.Job._output: 96 in 1\n"
                       "finalizer finalizer queue -> Shop.C: 64 in 1\n"
                       "held Shop.Cart._last: 32 in 1\n"
                       "stack stack of Shop.App.Main: 1000 in 1\n");
}

static void an_inferred_root_keeps_an_old_object_alive(void **state) {
    struct ga_analyzed *t = *state;
    ga_object_id cart = ga_build_old(&t->builder, "Shop.Cart", 24);
    ga_analyzed_path(t, cart, "_last | *Shop.Row");
    ga_build_inferred_root(&t->builder, cart);
    assert_findings(t, "held Shop.Cart._last: 32 in 1\n");
}

static void an_unexplained_survivor_is_counted_and_warned_of(void **state) {
    struct ga_analyzed *t = *state;
    ga_analyzed_path(t, GA_NONE, "*Shop.Row | Name | *System.String");
    assert_findings(t, "held no reported root -> Shop.Row: 64 in 2\n");
    require(t->builder.heap.warnings.count == 1);
    assert_contains(t->builder.heap.warnings.items[0].text, "explains 2 of");
}

static void the_holder_is_above_the_plumbing_and_named_by_its_declarer(void **state) {
    struct ga_analyzed *t = *state;
    struct ga_builder *b = &t->builder;
    ga_object_id list = ga_build_old(b, LIST, 32);
    ga_build_ref_by(b, ga_analyzed_rooted(t, "Shop.Derived"),
                    ga_build_field(b, "Shop.Base", "_rows", 0), list);
    ga_analyzed_path(t, list, "_items | Shop.Row[] | [] | *Shop.Row");
    assert_findings(t, "held Shop.Base._rows: 32 in 1\n");
}

static void a_struct_in_an_array_or_a_box_is_no_holder(void **state) {
    struct ga_analyzed *t = *state;
    struct ga_builder *b = &t->builder;
    ga_analyzed_path(t, ga_analyzed_rooted(t, "Shop.Cart"),
                     "_lines | Shop.Line[] | Note | *System.String | x | *System.String");
    ga_object_id box = ga_build_old(b, "Shop.Round", 24);
    ga_type_id value_type = ga_build_type(b, "System.ValueType");
    b->heap.types.items[ga_heap_type(&b->heap, box)].base = value_type;
    ga_build_static(b, "Shop.Game", "s_round", box);
    ga_analyzed_path(t, box, "Names | " LIST " | _items | *System.String[]");
    assert_findings(t, "held Shop.Cart._lines: 64 in 2\n"
                       "held Shop.Game.s_round: 32 in 1\n");
    assert_string_equal(t->analysis.conclusions.findings.items[1].pattern, "growing-collection");
}

static void variables_of_closures_and_async_methods_are_holders(void **state) {
    struct ga_analyzed *t = *state;
    struct ga_builder *b = &t->builder;
    ga_analyzed_path(t, ga_analyzed_rooted(t, "Shop.Cart.Load (closure)"),
                     "seen | *System.String | x | *System.String");
    ga_object_id task = ga_analyzed_rooted(t, "System.Runtime.CompilerServices.Box<T>");
    const char *method = ga_names_add(&b->heap.names, "Shop.Pump.RunAsync");
    b->heap.types.items[ga_heap_type(&b->heap, task)].method = method;
    ga_analyzed_path(t, task, "StateMachine.batch | *System.String");
    ga_type_id machine = ga_build_type(b, "Shop.Pump.RunAsync (state machine)");
    b->heap.fields.items[b->heap.fields.count - 1].leaf_owner = machine;
    assert_findings(t, "held Shop.Cart.Load (closure).seen: 64 in 2\n"
                       "held Shop.Pump.RunAsync (state machine).batch: 32 in 1\n");
}

static void without_field_names_the_type_is_the_holder(void **state) {
    struct ga_analyzed *t = *state;
    ga_object_id cart = ga_analyzed_rooted(t, "Shop.Cart");
    ga_build_ref(&t->builder, cart, NULL, ga_build_young(&t->builder, "Shop.Row", 32));
    assert_findings(t, "held Shop.Cart: 32 in 1\n");
}

static void a_list_with_head_and_tail_is_one_finding(void **state) {
    struct ga_analyzed *t = *state;
    ga_object_id history = ga_analyzed_rooted(t, "Shop.History");
    ga_object_id node = ga_analyzed_path(t, history, "_head | Shop.Node | Next | Shop.Node");
    for (int i = 0; i < 20; i++)
        node = ga_analyzed_path(t, node, "Next | *Shop.Node");
    ga_build_ref(&t->builder, history, "_tail", node);
    assert_findings(t, "held Shop.History._head: 640 in 20\n");
}

static void a_link_that_derived_nodes_inherit_is_a_sibling(void **state) {
    struct ga_analyzed *t = *state;
    struct ga_builder *b = &t->builder;
    ga_object_id old = ga_analyzed_path(t, ga_analyzed_rooted(t, "Shop.Log"), "_first | Shop.Add");
    ga_object_id young = ga_build_young(b, "Shop.Remove", 32);
    ga_type_id base = ga_build_type(b, "Shop.Edit");
    b->heap.types.items[ga_heap_type(&b->heap, old)].base = base;
    b->heap.types.items[ga_heap_type(&b->heap, young)].base = base;
    ga_build_ref_by(b, old, ga_build_field(b, "Shop.Edit", "Next", 0), young);
    assert_findings(t, "held Shop.Log._first: 32 in 1\n");
}

static void add_sessions(struct ga_analyzed *t, unsigned gen_of_older) {
    ga_object_id array = ga_analyzed_path(t, ga_analyzed_rooted(t, "Shop.Hub"), "_all | Shop.S[]");
    ga_analyzed_path(t, array, "[] | *Shop.S | _buffer | *System.String");
    ga_object_id older =
        ga_build_object(&t->builder, "Shop.S", 32, gen_of_older, gen_of_older, false);
    ga_build_ref(&t->builder, array, "[]", older);
    ga_analyzed_path(t, older, "_buffer | *System.String");
}

static void a_newly_promoted_owner_is_a_sibling_but_an_old_one_is_not(void **state) {
    struct ga_analyzed *t = *state;
    add_sessions(t, 1);
    assert_findings(t, "held Shop.Hub._all: 96 in 3\n");
    ga_analyzed_free(t);
    add_sessions(t, 2);
    assert_findings(t, "held Shop.Hub._all: 64 in 2\n"
                       "held Shop.S._buffer: 32 in 1\n");
}

static void a_link_that_recurs_below_another_holder_climbs_to_that_one(void **state) {
    struct ga_analyzed *t = *state;
    ga_analyzed_path(t, ga_analyzed_rooted(t, "Shop.A"),
                     "_nodes | Shop.Node | Next | Shop.Node | Owner | Shop.B | _queue | Shop.Node"
                     " | Next | *Shop.Node");
    assert_findings(t, "held Shop.B._queue: 32 in 1\n");
}

static void with_no_field_of_the_users_an_event_is_the_holder(void **state) {
    struct ga_analyzed *t = *state;
    struct ga_builder *b = &t->builder;
    ga_object_id watcher = ga_build_old(b, "System.IO.Watcher", 32);
    ga_build_root(b, GA_ROOT_HANDLE, NULL, watcher);
    ga_object_id handler = ga_analyzed_path(t, watcher, "Changed | *System.Action");
    ga_build_call(b, handler, "(dynamic method)");
    ga_build_call(b, ga_analyzed_path(t, handler, "_target | *System.Action"), "Shop.View.Reload");
    assert_findings(t, "held System.IO.Watcher.Changed -> Shop.View.Reload: 64 in 2\n");
}

static void handles_are_grouped_by_the_first_telling_type(void **state) {
    struct ga_analyzed *t = *state;
    struct ga_builder *b = &t->builder;
    for (int i = 0; i < 3; i++) {
        ga_object_id wrapper = ga_build_young(b, "System.Tuple<T>", 32);
        ga_analyzed_path(t, wrapper, i < 2 ? "m_Item1 | *Shop.Upload" : "m_Item1 | *Shop.Scan");
        ga_build_root(b, GA_ROOT_HANDLE, NULL, wrapper);
    }
    ga_object_id table = ga_build_old(b, "System.Object[]", 32);
    ga_build_root(b, GA_ROOT_PINNED_HANDLE, NULL, table);
    ga_analyzed_path(t, table, "[] | Shop.Unrelated");
    ga_analyzed_path(t, table, "[] | *Shop.Row");
    assert_findings(t, "held GC handle to Shop.Upload: 128 in 4\n"
                       "held GC handle to Shop.Scan: 64 in 2\n"
                       "held pinned GC handle to Shop.Row: 32 in 1\n");
}

static void a_timer_is_the_queues_even_when_another_timer_is_nearer(void **state) {
    struct ga_analyzed *t = *state;
    struct ga_builder *b = &t->builder;
    ga_object_id queue = ga_build_old(b, "System.Threading.TimerQueue", 32);
    ga_build_static(b, "System.Threading.TimerQueue", "Instances", queue);
    ga_object_id second = ga_analyzed_path(t, queue, "_longTimers | *" TIMER " | _next | *" TIMER);
    ga_build_call(b, ga_analyzed_path(t, second, "_timerCallback | *System.Action"), "Shop.P.Tick");
    ga_object_id old = ga_analyzed_path(t, second, "_next | " TIMER);
    ga_build_ref(b, old, "_prev", second);
    ga_build_ref(b, ga_analyzed_rooted(t, "Shop.Innocent"), "_timer", old);
    assert_findings(t, "held System.Threading.TimerQueue.Instances -> Shop.P.Tick: 96 in 3\n");
}

static void a_thread_locals_value_belongs_to_the_users_field(void **state) {
    struct ga_analyzed *t = *state;
    ga_object_id slot = ga_analyzed_path(t, ga_analyzed_rooted(t, "Shop.Writer"),
                                         "_seen | System.Threading.ThreadLocal<T> | _linkedSlot | "
                                         "System.Threading.ThreadLocal<T>+LinkedSlot | _next | "
                                         "System.Threading.ThreadLocal<T>+LinkedSlot");
    ga_build_root(&t->builder, GA_ROOT_THREAD_STATIC, "System.Threading.ThreadLocal<T>.ts_slots",
                  slot);
    ga_analyzed_path(t, slot, "_value | *Shop.Row");
    assert_findings(t, "held Shop.Writer._seen: 32 in 1\n");
}

static void a_thread_local_that_only_its_value_reaches_makes_no_loop(void **state) {
    struct ga_analyzed *t = *state;
    struct ga_builder *b = &t->builder;
    ga_object_id slot = ga_build_old(b, "System.Threading.ThreadLocal<T>+LinkedSlot", 32);
    ga_build_root(b, GA_ROOT_THREAD_STATIC, "System.Slots.ts_all", slot);
    ga_object_id local = ga_analyzed_path(t, slot, "_value | System.Threading.ThreadLocal<T>");
    ga_build_ref(b, local, "_linkedSlot", slot);
    ga_analyzed_path(t, slot, "_other | *Shop.Row");
    assert_findings(t, "held System.Slots.ts_all -> Shop.Row: 32 in 1\n");
}

static void a_stacks_pointer_into_a_collection_does_not_hide_its_field(void **state) {
    struct ga_analyzed *t = *state;
    struct ga_builder *b = &t->builder;
    ga_object_id owner = ga_build_old(b, "Shop.Uploader", 32);
    ga_object_id array = ga_analyzed_path(t, owner, "_rows | " LIST " | _items | Shop.Row[]");
    ga_analyzed_path(t, array, "[] | *Shop.Row");
    ga_build_root(b, GA_ROOT_STACK, "Shop.Uploader.Add", array);
    ga_build_inferred_root(b, owner);
    assert_findings(t, "held Shop.Uploader._rows: 32 in 1\n");
}

static void an_item_that_points_back_at_its_owner_does_not_hide_the_field(void **state) {
    struct ga_analyzed *t = *state;
    struct ga_builder *b = &t->builder;
    ga_object_id first_in_memory = ga_build_old(b, "Shop.Row", 32);
    ga_object_id owner = ga_build_old(b, "Shop.Uploader", 32);
    ga_object_id array = ga_analyzed_path(t, owner, "_rows | " LIST " | _items | Shop.Row[]");
    ga_analyzed_path(t, array, "[] | *Shop.Row");
    ga_build_ref(b, array, "[]", first_in_memory);
    ga_build_ref(b, first_in_memory, "_owner", owner);
    ga_build_root(b, GA_ROOT_STACK, "Shop.App.Main", array);
    ga_build_root(b, GA_ROOT_STACK, "Shop.App.Main", owner);
    assert_findings(t, "held Shop.Uploader._rows: 32 in 1\n");
}

static void a_local_collection_belongs_to_the_outer_frame_not_to_its_enumerator(void **state) {
    struct ga_analyzed *t = *state;
    struct ga_builder *b = &t->builder;
    ga_object_id list = ga_build_old(b, LIST, 32);
    ga_analyzed_path(t, list, "_items | Shop.Row[] | [] | *Shop.Row");
    ga_object_id cursor = ga_build_young(b, "Shop.Cursor", 24);
    ga_build_ref(b, cursor, "_list", list);
    ga_build_root(b, GA_ROOT_STACK, "Shop.App.Fill", list);
    ga_build_root(b, GA_ROOT_STACK, "Shop.App.Main", list);
    ga_build_root(b, GA_ROOT_STACK, "System.Threading.Thread.Start", list);
    ga_build_root(b, GA_ROOT_STACK, "Shop.App.Main", cursor);
    assert_findings(t, "held stack of Shop.App.Main -> Shop.Row: 32 in 1\n"
                       "stack stack of Shop.App.Main: 24 in 1\n");
}

static void work_in_flight_is_no_short_cut_into_an_old_list(void **state) {
    struct ga_analyzed *t = *state;
    struct ga_builder *b = &t->builder;
    ga_object_id log = ga_build_old(b, "Shop.Log", 32);
    ga_object_id young = ga_analyzed_path(t, log, "_all | " LIST " | head | *System.Node");
    ga_object_id old = ga_analyzed_path(t, young, "next | System.Node");
    ga_build_ref(b, old, "prev", young);
    ga_object_id cursor = ga_build_young(b, "System.Cursor", 24);
    ga_build_ref(b, cursor, "_at", old);
    ga_build_root(b, GA_ROOT_STACK, "Shop.Log.Add", cursor);
    ga_build_root(b, GA_ROOT_STACK, "Shop.App.Main", log);
    assert_findings(t, "held Shop.Log._all: 32 in 1\n"
                       "stack stack of Shop.Log.Add: 24 in 1\n");
}

static void what_two_holders_reach_is_a_joint_finding(void **state) {
    struct ga_analyzed *t = *state;
    struct ga_builder *b = &t->builder;
    ga_object_id shared = ga_build_young(b, "Shop.Row", 40);
    ga_object_id own = ga_build_young(b, "Shop.Big", 4000);
    ga_build_ref(b, ga_analyzed_rooted(t, "Shop.B"), "_y", own);
    ga_build_ref(b, own, "Row", shared);
    ga_build_ref(b, ga_analyzed_rooted(t, "Shop.A"), "_x", shared);
    assert_findings(t, "held Shop.B._y: 4000 in 1\n"
                       "held Shop.A._x + Shop.B._y: 40 in 1\n");
    assert_int_equal(t->analysis.conclusions.findings.items[1].edges, 2);
}

static void add_side_reference(struct ga_analyzed *t, uint64_t shared_size) {
    struct ga_builder *b = &t->builder;
    ga_object_id shared = ga_build_young(b, "Shop.Row", shared_size);
    ga_object_id audit = ga_analyzed_rooted(t, "Shop.Audit");
    ga_build_ref(b, audit, "_rows", ga_build_young(b, "Shop.Row", 4000));
    ga_build_ref(b, audit, "_rows", shared);
    ga_build_ref(b, ga_analyzed_rooted(t, "Microsoft.Web.Context"), "_items", shared);
}

static void the_frameworks_side_reference_counts_only_when_it_is_large(void **state) {
    struct ga_analyzed *t = *state;
    add_side_reference(t, 40);
    assert_findings(t, "held Shop.Audit._rows: 4040 in 2\n");
    ga_analyzed_free(t);
    add_side_reference(t, 2000);
    assert_findings(t, "held Shop.Audit._rows: 4000 in 1\n"
                       "held Shop.Audit._rows + Microsoft.Web.Context._items -> Shop.Row: 2000 in "
                       "1\n");
}

static void a_thousand_holders_of_one_list_make_one_finding(void **state) {
    struct ga_analyzed *t = *state;
    ga_object_id shared = ga_build_young(&t->builder, "Shop.Row", 32);
    ga_analyzed_path(t, shared, "Next | *Shop.Row | Next | *Shop.Row");
    for (int i = 0; i < 1000; i++) {
        char type[32];
        snprintf(type, sizeof type, "Shop.Holder%d", i);
        ga_build_ref(&t->builder, ga_analyzed_rooted(t, type), "_row", shared);
    }
    const struct ga_finding *finding = ga_analyzed_run(t);
    require(t->analysis.conclusions.findings.count == 1);
    assert_int_equal(finding->holders.count, 1000);
    assert_int_equal(finding->objects, 3);
    assert_int_equal(finding->edges, 1000);
}

static void the_fingerprint_owes_nothing_to_the_chain_or_the_size(void **state) {
    struct ga_analyzed *t = *state;
    /* The 64-bit FNV-1a hash of "held\nShop.Cart._rows\n". */
    static const char expected[] = "v1-366a359af254f640";
    ga_analyzed_path(t, ga_analyzed_rooted(t, "Shop.Cart"), "_rows | *Shop.Row");
    assert_string_equal(ga_analyzed_run(t)->fingerprint, expected);
    ga_analyzed_free(t);
    ga_analyzed_path(t, ga_analyzed_rooted(t, "Shop.Store"),
                     "_cart | Shop.Cart | _rows | " LIST " | _items | *Shop.X[] | [] | *Shop.X");
    assert_string_equal(ga_analyzed_run(t)->fingerprint, expected);
    ga_analyzed_free(t);
    ga_analyzed_path(t, ga_analyzed_rooted(t, "Shop.Cart"), "_other | *Shop.Row");
    assert_string_not_equal(ga_analyzed_run(t)->fingerprint, expected);
}

static void an_empty_heap_has_no_findings(void **state) {
    struct ga_analyzed *t = *state;
    assert_findings(t, "");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ga_analyzed_test(kinds_go_in_order_and_stacks_are_listed_last),
        ga_analyzed_test(an_inferred_root_keeps_an_old_object_alive),
        ga_analyzed_test(an_unexplained_survivor_is_counted_and_warned_of),
        ga_analyzed_test(the_holder_is_above_the_plumbing_and_named_by_its_declarer),
        ga_analyzed_test(a_struct_in_an_array_or_a_box_is_no_holder),
        ga_analyzed_test(variables_of_closures_and_async_methods_are_holders),
        ga_analyzed_test(without_field_names_the_type_is_the_holder),
        ga_analyzed_test(a_list_with_head_and_tail_is_one_finding),
        ga_analyzed_test(a_link_that_derived_nodes_inherit_is_a_sibling),
        ga_analyzed_test(a_newly_promoted_owner_is_a_sibling_but_an_old_one_is_not),
        ga_analyzed_test(a_link_that_recurs_below_another_holder_climbs_to_that_one),
        ga_analyzed_test(with_no_field_of_the_users_an_event_is_the_holder),
        ga_analyzed_test(handles_are_grouped_by_the_first_telling_type),
        ga_analyzed_test(a_timer_is_the_queues_even_when_another_timer_is_nearer),
        ga_analyzed_test(a_thread_locals_value_belongs_to_the_users_field),
        ga_analyzed_test(a_thread_local_that_only_its_value_reaches_makes_no_loop),
        ga_analyzed_test(a_stacks_pointer_into_a_collection_does_not_hide_its_field),
        ga_analyzed_test(an_item_that_points_back_at_its_owner_does_not_hide_the_field),
        ga_analyzed_test(a_local_collection_belongs_to_the_outer_frame_not_to_its_enumerator),
        ga_analyzed_test(work_in_flight_is_no_short_cut_into_an_old_list),
        ga_analyzed_test(what_two_holders_reach_is_a_joint_finding),
        ga_analyzed_test(the_frameworks_side_reference_counts_only_when_it_is_large),
        ga_analyzed_test(a_thousand_holders_of_one_list_make_one_finding),
        ga_analyzed_test(the_fingerprint_owes_nothing_to_the_chain_or_the_size),
        ga_analyzed_test(an_empty_heap_has_no_findings),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
