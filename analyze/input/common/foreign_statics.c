#include "input/common/foreign_statics.h"

#include "graph/column.h"
#include "input/common/csharp.h"
#include "input/common/foreign_heap.h"

#define AMBIGUOUS (GA_NONE - 1)
#define QUALIFIER_MAX 200

const char *ga_foreign_static_name(struct ga_heap *heap, const char *owner, const char *field) {
    struct ga_text text = {0};
    if (owner != NULL)
        ga_text_format(&text, "%s.", owner);
    ga_csharp_field_name(field, &text);
    const char *name = text.failed ? NULL : ga_names_add(&heap->names, ga_text_string(&text));
    ga_text_free(&text);
    return name;
}

static bool is_named_static(const struct ga_root *root) {
    return (root->kind == GA_ROOT_STATIC || root->kind == GA_ROOT_THREAD_STATIC) && root->name;
}

static const char *type_name_of(const struct ga_heap *heap, ga_object_id object) {
    return heap->types.items[ga_heap_type(heap, object)].name;
}

static bool qualify_namesakes(struct ga_heap *heap) {
    struct ga_map type_by_name = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < heap->roots.count; i++) {
        const struct ga_root *root = &heap->roots.items[i];
        if (!is_named_static(root) || strchr(root->name, '.') != NULL)
            continue;
        ga_type_id type = ga_heap_type(heap, root->object);
        ga_type_id known = ga_map_get(&type_by_name, (uintptr_t)root->name);
        ok = ga_map_put(&type_by_name, (uintptr_t)root->name,
                        known == GA_NONE || known == type ? type : AMBIGUOUS);
    }
    for (size_t i = 0; ok && i < heap->roots.count; i++) {
        struct ga_root *root = &heap->roots.items[i];
        const char *type = type_name_of(heap, root->object);
        if (!is_named_static(root) || strlen(type) > QUALIFIER_MAX ||
            ga_map_get(&type_by_name, (uintptr_t)root->name) != AMBIGUOUS)
            continue;
        root->name = ga_names_format(&heap->names, "%s (%s)", root->name, type);
        ok = root->name != NULL;
    }
    ga_map_free(&type_by_name);
    return ok;
}

/* The runtime keeps statics in arrays of objects that a handle or a thread holds directly. */
static bool mark_storage(struct ga_heap *heap, uint64_t *is_static, uint64_t *is_done) {
    ga_field_id field = GA_NONE;
    for (size_t i = 0; i < heap->roots.count; i++) {
        if (is_named_static(&heap->roots.items[i]))
            ga_bits_set(is_static, heap->roots.items[i].object);
    }
    for (size_t i = 0; i < heap->roots.count; i++) {
        ga_object_id array = heap->roots.items[i].object;
        if (ga_bits_get(is_static, array) || ga_bits_get(is_done, array) ||
            strcmp(type_name_of(heap, array), "System.Object[]") != 0)
            continue;
        ga_bits_set(is_done, array);
        for (ga_ref_id ref = heap->first_ref[array]; ref < heap->first_ref[array + 1]; ref++) {
            if (!ga_bits_get(is_static, heap->ref_target[ref]))
                continue;
            if (field == GA_NONE &&
                !ga_foreign_add_field(heap, "(static)", GA_FIELD_ROOTED, &field))
                return false;
            ga_ids_set(&heap->ref_field, ref, field);
        }
    }
    return true;
}

bool ga_foreign_settle_statics(struct ga_heap *heap) {
    uint64_t *is_static = ga_bits_new(heap->object_count);
    uint64_t *is_done = ga_bits_new(heap->object_count);
    bool ok = is_static != NULL && is_done != NULL && qualify_namesakes(heap) &&
              mark_storage(heap, is_static, is_done);
    free(is_static);
    free(is_done);
    return ok;
}
