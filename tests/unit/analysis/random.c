/* Random heaps against a naive attribution: one search for each entry, and no memory between
 * them. */
#include "analysis/holders/attribution.h"
#include "analysis/holders/holder_sets.h"
#include "support/analyzed.h"
#include "support/random_heap.h"

#define ROUNDS 400
#define MAX_OBJECTS 120
#define MAX_HOLDERS 128

/* The parts of the analysis, run by hand so that the holder of each entry can be asked for. */
struct parts {
    struct ga_names names;
    struct ga_analysis_context context;
    struct ga_holders holders;
    struct ga_holder_paths holder_paths;
    struct ga_survivors survivors;
    struct ga_blame blame;
    struct ga_shares shares;
};

struct naive {
    const struct ga_heap *heap;
    /* By object, kind and holder. */
    bool reached[MAX_OBJECTS][GA_FINDING_KIND_COUNT][MAX_HOLDERS];
};

static void run_parts(struct ga_heap *heap, const struct ga_paths *paths, struct parts *parts) {
    *parts = (struct parts){.context = {.heap = heap, .paths = paths, .names = &parts->names}};
    require(ga_traits_compute(heap, &parts->context.traits));
    require(ga_retention_paths_init(heap, paths, &parts->context.retention_paths));
    require(ga_holders_init(&parts->context, &parts->holders));
    require(ga_holder_paths_init(&parts->holders, &parts->holder_paths));
    struct ga_groups groups = {0};
    require(ga_groups_compute(&parts->holder_paths, &groups));
    ga_groups_free(&groups);
    require(ga_survivors_compute(&parts->context, &parts->survivors));
    require(ga_blame_compute(&parts->holder_paths, &parts->survivors, &parts->blame));
    require(ga_attribution_run(&parts->survivors, &parts->blame, &parts->shares));
}

static void free_parts(struct parts *parts) {
    ga_shares_free(&parts->shares);
    ga_blame_free(&parts->blame);
    ga_survivors_free(&parts->survivors);
    ga_holder_paths_free(&parts->holder_paths);
    ga_holders_free(&parts->holders);
    ga_retention_paths_free(&parts->context.retention_paths);
    ga_traits_free(&parts->context.traits);
    ga_names_free(&parts->names);
}

static void search(struct naive *naive, ga_object_id start, int kind, ga_holder_id holder) {
    const struct ga_heap *heap = naive->heap;
    require(holder < MAX_HOLDERS);
    if (!heap->age[start].survivor)
        return;
    naive->reached[start][kind][holder] = true;
    for (bool changed = true; changed;) {
        changed = false;
        for (ga_ref_id ref = 0; ref < heap->ref_count; ref++) {
            bool *target = &naive->reached[heap->ref_target[ref]][kind][holder];
            if (!*target && heap->age[heap->ref_target[ref]].survivor &&
                ga_heap_ref_counts(heap, ref) &&
                naive->reached[ga_test_ref_source(heap, ref)][kind][holder])
                changed = *target = true;
        }
    }
}

static bool lasts(const struct ga_analysis_context *context, ga_object_id garbage) {
    const struct ga_heap *heap = context->heap;
    bool *leads_to_it = ga_column_new(heap->object_count, sizeof *leads_to_it);
    leads_to_it[garbage] = true;
    bool found = heap->age[garbage].gen == GA_GEN_OLDEST;
    for (bool changed = true; changed && !found;) {
        changed = false;
        for (ga_ref_id ref = 0; ref < heap->ref_count; ref++) {
            ga_object_id source = ga_test_ref_source(heap, ref);
            if (leads_to_it[source] || !leads_to_it[heap->ref_target[ref]] ||
                heap->age[source].survivor || ga_paths_is_live(context->paths, source))
                continue;
            changed = leads_to_it[source] = true;
            found |= heap->age[source].gen == GA_GEN_OLDEST;
        }
    }
    free(leads_to_it);
    return found;
}

static int kind_below(const struct ga_analysis_context *context, ga_object_id source) {
    if (ga_paths_is_live(context->paths, source))
        return GA_FINDING_HELD;
    const char *type = context->heap->types.items[ga_heap_type(context->heap, source)].name;
    bool is_collection = strstr(type, "[]") != NULL || strstr(type, "List<") != NULL;
    return is_collection && !lasts(context, source) ? GA_FINDING_STACK : GA_FINDING_DEAD_HOLDER;
}

static void attribute_naively(struct naive *naive, const struct parts *parts) {
    const struct ga_heap *heap = naive->heap;
    const struct ga_paths *paths = parts->context.paths;
    for (ga_root_id id = 0; id < heap->roots.count; id++) {
        const struct ga_root *root = &heap->roots.items[id];
        int kind = root->kind == GA_ROOT_STACK       ? GA_FINDING_STACK
                   : root->kind == GA_ROOT_FINALIZER ? GA_FINDING_FINALIZER
                                                     : GA_FINDING_HELD;
        if (ga_paths_root_counts(heap, paths, id))
            search(naive, root->object, kind,
                   ga_blame_holder(&parts->blame, (struct ga_edge){GA_NONE, id}));
    }
    for (ga_ref_id ref = 0; ref < heap->ref_count; ref++) {
        ga_object_id source = ga_test_ref_source(heap, ref);
        if (!heap->age[source].survivor && ga_heap_ref_counts(heap, ref))
            search(naive, heap->ref_target[ref], kind_below(&parts->context, source),
                   ga_blame_holder(&parts->blame, (struct ga_edge){source, ref}));
    }
}

static size_t count_holders(const bool *reached) {
    size_t count = 0;
    for (size_t holder = 0; holder < MAX_HOLDERS; holder++)
        count += reached[holder];
    return count;
}

/* Returns the object's size if its share took it in as a fringe, else 0. */
static uint64_t check_survivor(const struct naive *naive, const struct parts *parts,
                               ga_object_id object) {
    const struct ga_share *share =
        &parts->shares.all.items[ga_ids_get(&parts->shares.of_object, object)];
    for (int kind = 0; kind < (int)share->kind; kind++)
        assert_int_equal(count_holders(naive->reached[object][kind]), 0);
    const bool *reached = naive->reached[object][share->kind];
    size_t expected = count_holders(reached);
    size_t listed = 0;
    for (size_t i = 0; i < share->holders.count; i++)
        listed += reached[share->holders.items[i]];
    if (share->kind == GA_FINDING_STACK) {
        assert_true(share->holders.count == 1 && listed == 1);
        return 0;
    }
    assert_int_equal(share->crowded, expected > GA_HOLDER_SET_MAX);
    if (share->holders.count == 1 && listed == 1 && expected > 1)
        return ga_heap_size(naive->heap, object);
    assert_int_equal(listed, expected);
    assert_true(share->crowded || share->holders.count == expected);
    return 0;
}

static void check_attribution(struct ga_heap *heap, const struct ga_analysis *analysis) {
    static struct naive naive;
    naive = (struct naive){.heap = heap};
    struct parts parts;
    run_parts(heap, &analysis->paths, &parts);
    attribute_naively(&naive, &parts);
    uint64_t fringe[MAX_OBJECTS] = {0};
    for (ga_object_id object = 0; object < heap->object_count; object++) {
        uint32_t index = ga_ids_get(&analysis->finding_of, object);
        assert_int_equal(index, ga_ids_get(&parts.shares.of_object, object));
        assert_int_equal(index != GA_NONE, heap->age[object].survivor);
        if (index != GA_NONE)
            fringe[index] += check_survivor(&naive, &parts, object);
    }
    for (size_t i = 0; i < parts.shares.all.count; i++)
        assert_true(fringe[i] * 2 <= parts.shares.all.items[i].bytes);
    free_parts(&parts);
}

static uint64_t check_list(const ga_finding_list *list, bool of_survivors) {
    uint64_t total = 0;
    for (size_t i = 0; i < list->count; i++) {
        const struct ga_finding *finding = &list->items[i];
        if (i > 0 && (finding->kind == GA_FINDING_STACK) == (finding[-1].kind == GA_FINDING_STACK))
            assert_true(finding->bytes <= finding[-1].bytes);
        else if (i > 0)
            assert_int_equal(finding->kind, GA_FINDING_STACK);
        uint64_t bytes = 0;
        for (size_t j = 0; j < finding->types.count; j++)
            bytes += finding->types.items[j].bytes;
        assert_int_equal(bytes, finding->bytes);
        total += bytes;
        require(finding->chain.count >= 2 && finding->holders.count > 0 && finding->edges > 0);
        assert_true(finding->chain.items[0].flags & GA_STEP_ROOT);
        assert_null(finding->chain.items[finding->chain.count - 1].field);
        size_t holders = 0;
        size_t crossings = 0;
        for (size_t j = 0; j < finding->chain.count; j++) {
            holders += (finding->chain.items[j].flags & GA_STEP_HOLDER) != 0;
            crossings += (finding->chain.items[j].flags & GA_STEP_CROSSES) != 0;
        }
        assert_int_equal(holders, finding->kind != GA_FINDING_STACK);
        assert_int_equal(crossings, of_survivors && finding->kind != GA_FINDING_STACK);
    }
    return total;
}

/* Returns the live bytes. */
static uint64_t check_groups(const struct ga_heap *heap, const struct ga_analysis *analysis) {
    uint64_t live_bytes = 0;
    for (ga_object_id object = 0; object < heap->object_count; object++) {
        uint32_t index = ga_ids_get(&analysis->groups.of_object, object);
        assert_int_equal(index != GA_NONE, ga_paths_is_live(&analysis->paths, object));
        if (index == GA_NONE)
            continue;
        assert_int_equal(analysis->groups.examples.items[index].type, ga_heap_type(heap, object));
        live_bytes += ga_heap_size(heap, object);
    }
    uint64_t grouped = 0;
    for (size_t i = 0; i < analysis->groups.tree.count; i++) {
        const struct ga_group_example *example = &analysis->groups.examples.items[i];
        const struct ga_chain_node *group = &analysis->groups.tree.items[i];
        assert_true(example->type == GA_NONE ? group->parent == GA_NONE : group->parent < i);
        assert_true(example->type == GA_NONE ||
                    ga_ids_get(&analysis->groups.of_object, example->object) == i);
        grouped += group->bytes;
    }
    assert_int_equal(grouped, live_bytes);
    return live_bytes;
}

static void random_heaps_agree_with_a_naive_attribution(void **state) {
    struct ga_analyzed *t = *state;
    struct ga_random random = ga_random_seed(3);
    for (int round = 0; round < ROUNDS; round++) {
        uint32_t count = 1 + ga_random_below(&random, MAX_OBJECTS);
        struct ga_heap *heap = ga_random_heap(&t->builder, &random, count);
        struct ga_error error;
        assert_ok(ga_analysis_run(heap, &t->analysis, &error), error);
        assert_int_equal(heap->warnings.count, 0);
        check_attribution(heap, &t->analysis);
        const struct ga_conclusions *conclusions = &t->analysis.conclusions;
        assert_int_equal(check_list(&conclusions->findings, true), heap->capture.promoted_bytes);
        assert_true(check_list(&conclusions->retainers, false) <= check_groups(heap, &t->analysis));
        ga_analyzed_free(t);
    }
}

/* Step 1 of the rule as it is stated: up the retention path to the first field outside System. */
static ga_holder_id climb_naively(struct parts *parts, ga_object_id object) {
    const struct ga_heap *heap = parts->context.heap;
    struct ga_edge edge = ga_retention_paths_up(&parts->context.retention_paths, object);
    for (; edge.source != GA_NONE;
         edge = ga_retention_paths_up(&parts->context.retention_paths, edge.source)) {
        const char *owner = heap->types.items[ga_heap_type(heap, edge.source)].name;
        if (!ga_starts_with(owner, "System.") && !ga_ends_with(owner, "[]"))
            return ga_holders_of_field(&parts->holders, edge.source, ga_heap_field(heap, edge.via));
    }
    return GA_NONE;
}

static void remembered_holders_agree_with_a_climb_from_each_object(void **state) {
    struct ga_analyzed *t = *state;
    struct ga_random random = ga_random_seed(4);
    size_t compared = 0;
    for (int round = 0; round < ROUNDS / 10; round++) {
        struct ga_heap *heap = ga_random_heap(&t->builder, &random, 1000);
        struct ga_error error;
        assert_ok(ga_paths_compute(heap, &t->analysis.paths, &error), error);
        struct parts parts;
        run_parts(heap, &t->analysis.paths, &parts);
        for (uint32_t i = 0; i < t->analysis.paths.live_count; i++) {
            ga_object_id object = t->analysis.paths.order[i];
            ga_holder_id expected = climb_naively(&parts, object);
            ga_holder_path_id path = ga_holder_paths_of_object(&parts.holder_paths, object);
            if (expected != GA_NONE)
                assert_int_equal(ga_holder_paths_holder(&parts.holder_paths, path, NULL, NULL),
                                 expected);
            compared += expected != GA_NONE;
        }
        free_parts(&parts);
        ga_analyzed_free(t);
    }
    assert_true(compared > 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ga_analyzed_test(random_heaps_agree_with_a_naive_attribution),
        ga_analyzed_test(remembered_holders_agree_with_a_climb_from_each_object),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
