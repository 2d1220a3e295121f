#include "support/random_heap.h"

#include "graph/paths.h"

static const char *const type_names[] = {
    "Shop.Cart",     "Shop.Row",        "Shop.Node",
    "Shop.Row[]",    "System.Object[]", "System.Collections.Generic.List<Shop.Row>",
    "System.Action", "System.String",   "Shop.Cart.Load (closure)",
};
static const char *const field_names[] = {"_next", "_items", "Owner"};
static const char *const method_names[] = {"Shop.Cart.Load", "Shop.Poller.Tick", "Shop.App.Main"};

#define PICK(random, names) (names)[ga_random_below(random, GA_COUNT_OF(names))]

static bool one_in(struct ga_random *random, uint32_t times) {
    return ga_random_below(random, times) == 0;
}

static void add_object(struct ga_builder *builder, struct ga_random *random) {
    unsigned condemned = builder->heap.capture.gen;
    unsigned before = ga_random_below(random, GA_GEN_OLDEST + 1);
    bool survivor = before <= condemned;
    const char *type = PICK(random, type_names);
    uint64_t size = 24 + 8 * (uint64_t)ga_random_below(random, one_in(random, 20) ? 100000 : 16);
    ga_object_id object = ga_build_object(builder, type, size, before, before + survivor, survivor);
    if (before == GA_GEN_OLDEST && one_in(random, 8))
        builder->heap.age[object].space = ga_random_below(random, GA_SPACE_COUNT);
    if (strcmp(type, "System.Action") == 0)
        ga_build_call(builder, object, PICK(random, method_names));
}

static void add_ref(struct ga_builder *builder, struct ga_random *random, ga_object_id source,
                    ga_object_id target) {
    const struct ga_heap *heap = &builder->heap;
    bool is_array = heap->types.items[ga_heap_type(heap, source)].flags & GA_TYPE_ARRAY;
    const char *field = is_array ? "[]" : PICK(random, field_names);
    ga_build_ref(builder, source, one_in(random, 50) ? NULL : field, target);
}

static void add_refs(struct ga_builder *builder, struct ga_random *random) {
    uint32_t count = builder->heap.object_count;
    uint32_t list_percent = ga_random_below(random, 101);
    for (ga_object_id object = 1; object < count; object++) {
        if (ga_random_below(random, 100) >= list_percent)
            continue;
        add_ref(builder, random, object - 1, object);
        if (one_in(random, 3))
            add_ref(builder, random, object, object - 1);
    }
    /* Near targets make deep dominator trees, and far ones flat trees. */
    uint32_t reach = one_in(random, 2) ? count : 12;
    for (uint32_t left = ga_random_below(random, 2 * count + 1); left > 0; left--) {
        ga_object_id source = ga_random_below(random, count);
        add_ref(builder, random, source, (source + ga_random_below(random, reach)) % count);
    }
}

static void add_root(struct ga_builder *builder, struct ga_random *random, ga_object_id object) {
    enum ga_root_kind kind = ga_random_below(random, GA_ROOT_KIND_COUNT);
    if (kind != GA_ROOT_STATIC && kind != GA_ROOT_THREAD_STATIC) {
        bool named = kind == GA_ROOT_STACK && !one_in(random, 4);
        ga_build_root(builder, kind, named ? PICK(random, method_names) : NULL, object);
        return;
    }
    ga_root_id id = ga_build_static(builder, "Shop.App", PICK(random, field_names), object);
    struct ga_root *root = &builder->heap.roots.items[id];
    root->kind = kind;
    ga_build_ref_by(builder, ga_random_below(random, builder->heap.object_count), root->field,
                    object);
}

/* Searches from the real roots and from every older object, and gives each survivor that is left
 * over to a stack: the collection would have freed it. */
static void root_stray_survivors(struct ga_builder *builder) {
    struct ga_heap *heap = &builder->heap;
    size_t root_count = heap->roots.count;
    for (ga_object_id object = 0; object < heap->object_count; object++) {
        if (!heap->age[object].survivor)
            ga_build_root(builder, GA_ROOT_OTHER, NULL, object);
    }
    struct ga_paths paths;
    struct ga_error error;
    assert_ok(ga_paths_compute(heap, &paths, &error), error);
    heap->roots.count = root_count;
    for (ga_object_id object = 0; object < heap->object_count; object++) {
        if (!ga_paths_is_live(&paths, object))
            ga_build_root(builder, GA_ROOT_STACK, method_names[0], object);
        if (heap->age[object].survivor)
            heap->capture.promoted_bytes += ga_heap_size(heap, object);
    }
    ga_paths_free(&paths);
}

struct ga_heap *ga_random_heap(struct ga_builder *builder, struct ga_random *random,
                               uint32_t object_count) {
    builder->heap.capture.gen = ga_random_below(random, GA_GEN_OLDEST);
    if (object_count == 0)
        return ga_build_finish(builder);
    for (uint32_t i = 0; i < object_count; i++)
        add_object(builder, random);
    add_refs(builder, random);
    for (uint32_t left = 1 + ga_random_below(random, 3 + object_count / 16); left > 0; left--)
        add_root(builder, random, ga_random_below(random, object_count));
    struct ga_heap *heap = ga_build_finish(builder);
    root_stray_survivors(builder);
    for (uint32_t left = ga_random_below(random, 4); left > 0; left--)
        ga_build_inferred_root(builder, ga_random_below(random, object_count));
    return heap;
}
