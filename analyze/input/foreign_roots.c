#include "input/foreign_roots.h"

#include "graph/column.h"
#include "input/csharp.h"
#include "input/foreign_heap.h"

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
    return heap->types.items[heap->type[object]].name;
}

static bool qualify_namesakes(struct ga_heap *heap) {
    struct ga_map type_by_name = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < heap->roots.count; i++) {
        const struct ga_root *root = &heap->roots.items[i];
        if (!is_named_static(root) || strchr(root->name, '.') != NULL)
            continue;
        ga_type_id type = heap->type[root->object];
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
            heap->ref_field[ref] = field;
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

struct search {
    struct ga_heap *heap;
    unsigned first_old; /* a younger object that nothing reaches is dead */
    uint64_t *reached;
    ga_object_id *queue;
    uint32_t count;
};

static bool is_old(const struct search *search, ga_object_id object) {
    return search->heap->age[object].gen_before >= search->first_old;
}

static void reach(struct search *search, ga_object_id object) {
    if (ga_bits_get(search->reached, object))
        return;
    ga_bits_set(search->reached, object);
    search->queue[search->count++] = object;
}

/* Reaches all that queue[next] and those after it lead to. Tells whether any is a young object. */
static bool spread(struct search *search, uint32_t next, bool watches_ages) {
    const struct ga_heap *heap = search->heap;
    bool meets_young = false;
    for (; next < search->count; next++) {
        if (search->count - next > 2 * GA_LOOKAHEAD) {
            __builtin_prefetch(&heap->first_ref[search->queue[next + 2 * GA_LOOKAHEAD]]);
            __builtin_prefetch(
                &heap->ref_target[heap->first_ref[search->queue[next + GA_LOOKAHEAD]]]);
        }
        ga_object_id object = search->queue[next];
        for (ga_ref_id ref = heap->first_ref[object]; ref < heap->first_ref[object + 1]; ref++) {
            reach(search, heap->ref_target[ref]);
            meets_young |=
                watches_ages && is_old(search, object) && !is_old(search, heap->ref_target[ref]);
        }
    }
    return meets_young;
}

/* Old garbage that keeps nothing young stays garbage. */
static bool adopt(struct search *search, ga_object_id top) {
    uint32_t first = search->count;
    reach(search, top);
    if (!spread(search, first, true) && search->first_old > 0)
        return true;
    struct ga_root root = {GA_ROOT_OTHER, top, "no reported root", GA_NONE, true};
    return ga_array_push(&search->heap->roots, root);
}

/* An object with no size only stands for something in its file. */
static inline bool is_stray(const struct search *search, ga_object_id object) {
    return !ga_bits_get(search->reached, object) && is_old(search, object) &&
           search->heap->size[object] > 0;
}

/* Those that no other stray points at come first, so that a chain starts as high as it can. What is
 * left then hangs from cycles. */
static bool adopt_strays(struct search *search) {
    const struct ga_heap *heap = search->heap;
    uint64_t *has_holder = ga_bits_new(heap->object_count);
    bool ok = has_holder != NULL;
    for (ga_object_id object = 0; ok && object < heap->object_count; object++) {
        if (!is_stray(search, object))
            continue;
        for (ga_ref_id ref = heap->first_ref[object]; ref < heap->first_ref[object + 1]; ref++)
            ga_bits_set(has_holder, heap->ref_target[ref]);
    }
    for (int round = 0; round < 2; round++) {
        for (ga_object_id object = 0; ok && object < heap->object_count; object++) {
            if (is_stray(search, object) && (round > 0 || !ga_bits_get(has_holder, object)))
                ok = adopt(search, object);
        }
    }
    free(has_holder);
    return ok;
}

static bool search_heap(struct ga_heap *heap, unsigned first_old) {
    struct search search = {.heap = heap, .first_old = first_old};
    search.reached = ga_bits_new(heap->object_count);
    search.queue = ga_column_new(heap->object_count, sizeof *search.queue);
    bool ok = search.reached != NULL && search.queue != NULL;
    if (ok) {
        for (size_t i = 0; i < heap->roots.count; i++)
            reach(&search, heap->roots.items[i].object);
        spread(&search, 0, false);
        ok = adopt_strays(&search);
    }
    unsigned young = first_old < GA_GEN_OLDEST ? first_old : GA_GEN_OLDEST;
    for (ga_object_id object = 0; ok && young > 0 && object < heap->object_count; object++) {
        if (heap->age[object].gen_before < young)
            heap->age[object].survivor = ga_bits_get(search.reached, object);
    }
    free(search.reached);
    free(search.queue);
    return ok;
}

bool ga_foreign_root_the_rest(struct ga_heap *heap) {
    return search_heap(heap, 0);
}

bool ga_foreign_find_survivors(struct ga_heap *heap, unsigned gen) {
    return search_heap(heap, gen + 1);
}
