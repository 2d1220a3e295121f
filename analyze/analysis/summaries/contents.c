#include "analysis/summaries/contents.h"

#include "analysis/tally.h"

static int compare_types(const void *left, const void *right) {
    const struct ga_type_share *a = left;
    const struct ga_type_share *b = right;
    return a->bytes != b->bytes ? GA_ORDER(b->bytes, a->bytes) : strcmp(a->type, b->type);
}

static int compare_methods(const void *left, const void *right) {
    const struct ga_method_share *a = left;
    const struct ga_method_share *b = right;
    return a->count != b->count ? GA_ORDER(b->count, a->count) : strcmp(a->method, b->method);
}

static inline const char *method_of(const struct ga_heap *heap, ga_object_id object) {
    const struct ga_type *type = &heap->types.items[ga_heap_type(heap, object)];
    if (type->flags & GA_TYPE_DELEGATE)
        return ga_heap_call_method(heap, object);
    return type->flags & (GA_TYPE_CLOSURE | GA_TYPE_ARRAY) ? NULL : type->method;
}

/* In a debug build a state machine is an object of its own, beside its task. */
static bool is_counted_by_parent(const struct ga_heap *heap, const struct ga_shares *shares,
                                 ga_object_id object) {
    const struct ga_type *type = &heap->types.items[ga_heap_type(heap, object)];
    ga_object_id parent = shares->tree->parent[object];
    return type->flags & GA_TYPE_STATE_MACHINE && parent != GA_NONE &&
           ga_ids_get(&shares->of_object, parent) == ga_ids_get(&shares->of_object, object) &&
           ga_heap_type(heap, parent) != ga_heap_type(heap, object) &&
           heap->types.items[ga_heap_type(heap, parent)].method == type->method;
}

bool ga_contents_list(const struct ga_analysis_context *context, const struct ga_shares *shares,
                      struct ga_finding *findings) {
    const struct ga_heap *heap = context->heap;
    struct ga_tally types = {0};
    struct ga_tally methods = {0};
    for (ga_object_id object = 0; object < heap->object_count; object++) {
        uint32_t share = ga_ids_get(&shares->of_object, object);
        if (share == GA_NONE)
            continue;
        ga_type_id type = context->traits.types[ga_heap_type(heap, object)].namesake;
        ga_tally_add(&types, share, type, object, ga_heap_size(heap, object));
        const char *method = method_of(heap, object);
        if (method != NULL && !is_counted_by_parent(heap, shares, object))
            ga_tally_add(&methods, share, ga_tally_name_key(&methods, method), object, 0);
    }
    bool ok = !types.failed && !methods.failed;
    for (size_t i = 0; ok && i < types.rows.count; i++) {
        const struct ga_tally_row *row = &types.rows.items[i];
        struct ga_type_share type = {heap->types.items[row->key].name, row->count, row->weight,
                                     context->traits.types[row->key].origin == GA_ORIGIN_USER};
        ok = ga_array_push(&findings[row->share].types, type);
    }
    for (size_t i = 0; ok && i < methods.rows.count; i++) {
        const struct ga_tally_row *row = &methods.rows.items[i];
        const char *name = method_of(heap, row->heaviest);
        struct ga_method_share method = {name, row->count,
                                         ga_origin_is_users_method(&heap->origins, name)};
        ok = ga_array_push(&findings[row->share].methods, method);
    }
    for (size_t i = 0; ok && i < shares->all.count; i++) {
        ga_array_sort(&findings[i].types, compare_types);
        ga_array_sort(&findings[i].methods, compare_methods);
    }
    ga_tally_free(&types);
    ga_tally_free(&methods);
    return ok;
}
