#include "input/common/foreign_roots.h"

#include "graph/column.h"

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
           ga_heap_size(search->heap, object) > 0;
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
