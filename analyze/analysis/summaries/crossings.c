#include "analysis/summaries/crossings.h"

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

bool ga_crossings_add(struct ga_crossings *crossings, const struct ga_heap *heap,
                      ga_object_id source, ga_ref_id ref) {
    ga_object_id target = heap->ref_target[ref];
    struct ga_crossing fresh = {.source_type = heap->type[source],
                                .field = heap->ref_field[ref],
                                .target_type = heap->type[target],
                                .source_gen = heap->age[source].gen_before,
                                .target_gen = heap->age[target].gen_before,
                                .last_target = GA_NONE};
    struct ga_crossing *row = find_or_add(crossings, &fresh);
    if (row == NULL)
        return false;
    row->refs++;
    if (row->last_target != target) {
        row->last_target = target;
        row->objects++;
        row->bytes += heap->size[target];
    }
    return true;
}

void ga_crossings_free(struct ga_crossings *crossings) {
    ga_array_free(&crossings->rows);
    ga_map_free(&crossings->origins);
    ga_map_free(&crossings->row_of);
}
