#include "graph/dominators.h"
#include "graph/paths.h"
#include "support/random_heap.h"

#define MOST_OBJECTS 80
#define TIERS 5

static unsigned naive_tier(const struct ga_root *root) {
    static const unsigned tiers[GA_ROOT_KIND_COUNT] = {
        [GA_ROOT_HANDLE] = 1, [GA_ROOT_PINNED_HANDLE] = 1, [GA_ROOT_COUNTED_HANDLE] = 1,
        [GA_ROOT_OTHER] = 1,  [GA_ROOT_STACK] = 2,         [GA_ROOT_FINALIZER] = 3,
    };
    return root->inferred ? TIERS - 1 : tiers[root->kind];
}

/* A path costs more for a later tier than for any length. */
static uint32_t root_cost(const struct ga_root *root) {
    return naive_tier(root) * MOST_OBJECTS;
}

/* Lowers costs along references until none changes. No path goes through `removed`. */
static void relax(const struct ga_heap *heap, ga_object_id removed, uint32_t *cost) {
    for (bool changed = true; changed;) {
        changed = false;
        for (ga_ref_id ref = 0; ref < heap->ref_count; ref++) {
            ga_object_id source = ga_test_ref_source(heap, ref);
            ga_object_id target = heap->ref_target[ref];
            if (source != removed && ga_heap_ref_counts(heap, ref) && cost[source] != GA_NONE &&
                cost[source] + 1 < cost[target]) {
                cost[target] = cost[source] + 1;
                changed = true;
            }
        }
    }
}

/* With `paths`, only from the roots that count. */
static void naive_costs(const struct ga_heap *heap, const struct ga_paths *paths,
                        ga_object_id removed, uint32_t *cost) {
    memset(cost, 0xFF, MOST_OBJECTS * sizeof *cost);
    for (ga_root_id id = 0; id < heap->roots.count; id++) {
        const struct ga_root *root = &heap->roots.items[id];
        if ((!paths || ga_paths_root_counts(heap, paths, id)) &&
            root_cost(root) < cost[root->object])
            cost[root->object] = root_cost(root);
    }
    relax(heap, removed, cost);
}

static void check_paths(const struct ga_heap *heap, const struct ga_paths *paths) {
    uint32_t expected[MOST_OBJECTS];
    uint32_t cost[MOST_OBJECTS];
    naive_costs(heap, NULL, GA_NONE, expected);
    memset(cost, 0xFF, sizeof cost);
    for (uint32_t i = 0; i < paths->live_count; i++) {
        ga_object_id object = paths->order[i];
        ga_object_id parent = paths->parent[object];
        uint32_t via = paths->via[object];
        assert_int_equal(cost[object], GA_NONE);
        if (parent == GA_NONE) {
            assert_int_equal(heap->roots.items[via].object, object);
            cost[object] = root_cost(&heap->roots.items[via]);
        } else {
            assert_int_equal(ga_test_ref_source(heap, via), parent);
            assert_int_equal(heap->ref_target[via], object);
            assert_true(ga_heap_ref_counts(heap, via) && cost[parent] != GA_NONE);
            cost[object] = cost[parent] + 1;
        }
    }
    for (ga_object_id object = 0; object < heap->object_count; object++) {
        assert_int_equal(cost[object], expected[object]);
        assert_int_equal(ga_paths_is_live(paths, object), expected[object] != GA_NONE);
    }
}

static bool dominates(const struct ga_dominators *tree, ga_object_id above, ga_object_id object) {
    while (object != GA_NONE && object != above)
        object = tree->dominator[object];
    return object == above;
}

/* By the definition: an object dominates what cannot be reached without it. */
static void check_dominators(const struct ga_heap *heap, const struct ga_paths *paths,
                             const struct ga_dominators *tree) {
    for (ga_object_id removed = 0; removed < heap->object_count; removed++) {
        uint32_t cost[MOST_OBJECTS];
        naive_costs(heap, paths, removed, cost);
        uint64_t retained = 0;
        for (ga_object_id object = 0; object < heap->object_count; object++) {
            bool lost =
                ga_paths_is_live(paths, object) && (object == removed || cost[object] == GA_NONE);
            retained += lost ? ga_heap_size(heap, object) : 0;
            if (object != removed)
                assert_int_equal(dominates(tree, removed, object), lost);
        }
        assert_int_equal(ga_sizes_get(&tree->retained, removed), retained);
    }
}

struct graph {
    struct ga_builder builder;
    struct ga_paths paths;
    struct ga_dominators tree;
};

static void analyze(struct graph *graph, const struct ga_heap *heap) {
    struct ga_error error;
    assert_ok(ga_paths_compute(heap, &graph->paths, &error), error);
    assert_ok(ga_dominators_compute(heap, &graph->tree, &error), error);
}

static void graph_free(struct graph *graph) {
    ga_dominators_free(&graph->tree);
    ga_paths_free(&graph->paths);
    ga_build_free(&graph->builder);
}

static void random_heaps_agree_with_the_definitions(void **state) {
    (void)state;
    struct ga_random random = ga_random_seed(1979);
    for (uint32_t round = 0; round < 1500; round++) {
        struct graph graph = {0};
        struct ga_heap *heap = ga_random_heap(&graph.builder, &random, round % MOST_OBJECTS);
        /* Few roots make deep trees. */
        if (round % 3 == 0 && heap->roots.count > 1)
            heap->roots.count = 1;
        analyze(&graph, heap);
        check_paths(heap, &graph.paths);
        check_dominators(heap, &graph.paths, &graph.tree);
        graph_free(&graph);
    }
}

static void an_unneeded_inferred_root_changes_nothing(void **state) {
    (void)state;
    struct graph graph = {0};
    struct ga_builder *b = &graph.builder;
    ga_object_id cache = ga_build_old(b, "Cache", 24);
    ga_object_id row = ga_build_young(b, "Row", 40);
    ga_root_id stale = ga_build_inferred_root(b, row);
    ga_root_id needed = ga_build_inferred_root(b, ga_build_old(b, "Local", 24));
    ga_build_root(b, GA_ROOT_FINALIZER, NULL, cache);
    ga_build_ref(b, cache, "row", row);
    analyze(&graph, ga_build_finish(b));
    assert_false(ga_paths_root_counts(&b->heap, &graph.paths, stale));
    assert_true(ga_paths_root_counts(&b->heap, &graph.paths, needed));
    assert_int_equal(ga_sizes_get(&graph.tree.retained, cache), 64);
    graph_free(&graph);
}

#define LONG_LIST 1000000

static void build_doubly_linked_list(struct ga_builder *b) {
    ga_field_id next = ga_build_field(b, "Node", "next", 0);
    ga_field_id previous = ga_build_field(b, "Node", "previous", 0);
    ga_build_static(b, "App", "Head", ga_build_old(b, "Node", 32));
    for (ga_object_id node = 1; node < LONG_LIST; node++) {
        ga_build_ref_by(b, node - 1, next, ga_build_old(b, "Node", 32));
        ga_build_ref_by(b, node, previous, node - 1);
    }
}

static void a_list_of_a_million_nodes(void **state) {
    (void)state;
    struct graph graph = {0};
    build_doubly_linked_list(&graph.builder);
    analyze(&graph, ga_build_finish(&graph.builder));
    for (ga_object_id node = 1; node < LONG_LIST; node++) {
        require(graph.paths.parent[node] == node - 1 && graph.tree.dominator[node] == node - 1);
        require(ga_sizes_get(&graph.tree.retained, node) == 32 * (uint64_t)(LONG_LIST - node));
    }
    graph_free(&graph);
}

static void an_lru_cache_of_a_million_nodes(void **state) {
    (void)state;
    struct graph graph = {0};
    struct ga_builder *b = &graph.builder;
    build_doubly_linked_list(b);
    ga_object_id table = ga_build_old(b, "Node[]", 24);
    ga_build_ref(b, 0, "table", table);
    ga_field_id element = ga_build_field(b, "Node[]", "[]", 0);
    for (ga_object_id node = 0; node < LONG_LIST; node++)
        ga_build_ref_by(b, table, element, node);
    analyze(&graph, ga_build_finish(b));
    for (ga_object_id node = 2; node < LONG_LIST; node++)
        require(graph.paths.parent[node] != GA_NONE && graph.tree.dominator[node] == 0);
    assert_int_equal(ga_sizes_get(&graph.tree.retained, table), 24);
    graph_free(&graph);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_heaps_agree_with_the_definitions),
        cmocka_unit_test(an_unneeded_inferred_root_changes_nothing),
        cmocka_unit_test(a_list_of_a_million_nodes),
        cmocka_unit_test(an_lru_cache_of_a_million_nodes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
