#include "analysis/tally.h"

void ga_tally_add(struct ga_tally *tally, uint32_t share, uint32_t key, ga_object_id object,
                  uint64_t weight) {
    uint32_t *recent = &tally->recent[key % GA_COUNT_OF(tally->recent)];
    uint32_t index = *recent;
    if (index >= tally->rows.count || tally->rows.items[index].key != key ||
        tally->rows.items[index].share != share)
        index = *recent = ga_map_get(&tally->index, ga_map_pair(share, key));
    if (index == GA_NONE) {
        index = tally->rows.count;
        if (!ga_array_push(&tally->rows, (struct ga_tally_row){share, key, 0, 0, object, weight}) ||
            !ga_map_put(&tally->index, ga_map_pair(share, key), index)) {
            tally->failed = true;
            return;
        }
    }
    struct ga_tally_row *row = &tally->rows.items[index];
    row->count++;
    row->weight += weight;
    if (weight > row->heaviest_weight) {
        row->heaviest = object;
        row->heaviest_weight = weight;
    }
}

uint32_t ga_tally_name_key(struct ga_tally *tally, const char *name) {
    uint32_t key = ga_map_number(&tally->name_keys, (uintptr_t)name);
    tally->failed |= key == GA_NONE;
    return key;
}

void ga_tally_free(struct ga_tally *tally) {
    ga_array_free(&tally->rows);
    ga_map_free(&tally->index);
    ga_map_free(&tally->name_keys);
    tally->failed = false;
}
