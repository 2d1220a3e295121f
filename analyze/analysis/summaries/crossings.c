#include "analysis/summaries/crossings.h"

#include "graph/column.h"
#include "graph/inbound.h"

struct work {
    const struct ga_heap *heap;
    struct ga_crossings *crossings;
};

static struct ga_crossing *find_or_add(struct ga_crossings *crossings,
                                       const struct ga_crossing *fresh) {
    uint32_t origin =
        ga_map_number(&crossings->origins, ga_map_pair(fresh->source_type, fresh->field));
    if (origin >= GA_NONE / 4)
        return NULL;
    /* The three ways to cross, 1 to 0, 2 to 0 and 2 to 1, have different sums. */
    uint64_t key =
        ga_map_pair(origin * 4 + fresh->source_gen + fresh->target_gen, fresh->target_type);
    uint32_t row = ga_map_get(&crossings->row_of, key);
    if (row == GA_NONE) {
        row = crossings->rows.count;
        if (!ga_array_push(&crossings->rows, *fresh) || !ga_map_put(&crossings->row_of, key, row))
            return NULL;
    }
    return &crossings->rows.items[row];
}

static bool add_ref(void *context, ga_object_id target, ga_object_id source, uint32_t slot) {
    const struct work *work = context;
    const struct ga_heap *heap = work->heap;
    if (!ga_crosses(heap, source, target))
        return true;
    ga_ref_id ref = heap->first_ref[source] + slot;
    struct ga_crossing fresh = {.source_type = ga_heap_type(heap, source),
                                .field = ga_heap_field(heap, ref),
                                .target_type = ga_heap_type(heap, target),
                                .source_gen = heap->age[source].gen_before,
                                .target_gen = heap->age[target].gen_before,
                                .last_target = GA_NONE};
    struct ga_crossing *row = find_or_add(work->crossings, &fresh);
    if (row == NULL)
        return false;
    row->refs++;
    if (row->last_target != target) {
        row->last_target = target;
        row->objects++;
        row->bytes += ga_heap_size(heap, target);
    }
    return true;
}

bool ga_crossings_compute(const struct ga_heap *heap, struct ga_crossings *crossings) {
    uint64_t *young = ga_bits_new(heap->object_count);
    for (ga_object_id object = 0; young != NULL && object < heap->object_count; object++) {
        if (heap->age[object].gen_before < GA_GEN_OLDEST)
            ga_bits_set(young, object);
    }
    bool ok =
        young != NULL && ga_inbound_visit(heap, young, add_ref, &(struct work){heap, crossings});
    free(young);
    return ok;
}

void ga_crossings_free(struct ga_crossings *crossings) {
    ga_array_free(&crossings->rows);
    ga_map_free(&crossings->origins);
    ga_map_free(&crossings->row_of);
}
