#include "analysis/chains/async_locals.h"

#include "base/text.h"

/* A context has its values in fields of a map, or in the map's array. */
#define DEEPEST_VALUE 2

/* "_key2" is the key of "_value2", "_item0.key" of "_item0.value", and "key" of "value". */
static bool is_key_of(const char *key, const char *value) {
    const char *word = key != NULL && value != NULL ? strstr(value, "value") : NULL;
    if (word == NULL)
        return false;
    size_t before = (size_t)(word - value);
    return strncmp(key, value, before) == 0 && ga_starts_with(key + before, "key") &&
           strcmp(key + before + strlen("key"), word + strlen("value")) == 0;
}

/* A key lies before its value, so in an array it is the last one seen. In the chain of a group, the
 * value may be another object of the same type. */
static ga_object_id find_key(const struct ga_heap *heap, const struct ga_link *link,
                             ga_object_id value) {
    const char *value_field = ga_heap_field_name(heap, link->field);
    ga_object_id key = GA_NONE;
    ga_object_id key_of_like = GA_NONE;
    for (ga_ref_id ref = heap->first_ref[link->object]; ref < heap->first_ref[link->object + 1];
         ref++) {
        if (ga_heap_field(heap, ref) == link->field && heap->ref_target[ref] == value)
            return key;
        if (ga_heap_field(heap, ref) == link->field &&
            ga_heap_type(heap, heap->ref_target[ref]) == ga_heap_type(heap, value))
            key_of_like = key;
        if (is_key_of(ga_heap_field_name(heap, ga_heap_field(heap, ref)), value_field))
            key = heap->ref_target[ref];
    }
    return key_of_like;
}

/* Each keeps the first holder that is found, and statics are searched first. */
static bool list_holders(struct ga_async_locals *locals) {
    const struct ga_analysis_context *context = locals->holders->context;
    const struct ga_heap *heap = context->heap;
    uint64_t *unnamed = ga_bits_new(heap->object_count);
    bool ok = unnamed != NULL;
    for (ga_object_id object = 0; ok && object < heap->object_count; object++) {
        if (context->traits.types[ga_heap_type(heap, object)].role == GA_ROLE_ASYNC_LOCAL)
            ga_bits_set(unnamed, object);
    }
    for (ga_root_id id = 0; ok && id < heap->roots.count; id++) {
        const struct ga_root *root = &heap->roots.items[id];
        if (!ga_bits_get(unnamed, root->object) || !ga_root_is_static(root) || root->name == NULL)
            continue;
        ga_bits_clear(unnamed, root->object);
        ok = ga_map_put(&locals->holder_of, root->object,
                        ga_holders_of_root(locals->holders, id, root->object));
    }
    for (ga_object_id source = 0; ok && source < heap->object_count; source++) {
        for (ga_ref_id ref = heap->first_ref[source]; ok && ref < heap->first_ref[source + 1];
             ref++) {
            ga_object_id target = heap->ref_target[ref];
            if (!ga_bits_get(unnamed, target) ||
                !ga_traits_can_hold(heap, &context->traits, source, ga_heap_field(heap, ref)))
                continue;
            ga_bits_clear(unnamed, target);
            ok = ga_map_put(&locals->holder_of, target,
                            ga_holders_of_field(locals->holders, source, ga_heap_field(heap, ref)));
        }
    }
    free(unnamed);
    return ok;
}

ga_holder_id ga_async_locals_holder(struct ga_async_locals *locals,
                                    const struct ga_chain_builder *builder) {
    const struct ga_heap *heap = locals->holders->context->heap;
    size_t context = ga_traits_current_context(&locals->holders->context->traits, builder->links,
                                               builder->count);
    ga_object_id key = GA_NONE;
    for (size_t i = context + 1;
         key == GA_NONE && i <= context + DEEPEST_VALUE && i + 1 < builder->count; i++) {
        if (builder->links[i].object != GA_NONE)
            key = find_key(heap, &builder->links[i], builder->links[i + 1].object);
    }
    if (key == GA_NONE)
        return GA_NONE;
    if (!locals->listed)
        locals->holders->failed |= !list_holders(locals);
    locals->listed = true;
    return ga_map_get(&locals->holder_of, key);
}

void ga_async_locals_free(struct ga_async_locals *locals) {
    ga_map_free(&locals->holder_of);
    *locals = (struct ga_async_locals){0};
}
