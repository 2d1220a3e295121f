#include "analysis/summaries/largest.h"

struct ga_largest *ga_largest_find(const struct ga_heap *heap, const struct ga_groups *groups,
                                   const struct ga_dominators *dominators) {
    struct ga_largest *all = calloc(groups->tree.count + 1, sizeof *all);
    for (ga_object_id object = 0; all != NULL && object < heap->object_count; object++) {
        uint32_t group = ga_ids_get(&groups->of_object, object);
        uint64_t retained = ga_sizes_get(&dominators->retained, object);
        size_t place = GA_DUMP_LARGEST_OF_A_GROUP - 1;
        if (group == GA_NONE || retained <= all[group].retained[place])
            continue;
        struct ga_largest *largest = &all[group];
        for (; place > 0 && retained > largest->retained[place - 1]; place--) {
            largest->objects[place] = largest->objects[place - 1];
            largest->retained[place] = largest->retained[place - 1];
        }
        largest->objects[place] = object;
        largest->retained[place] = retained;
    }
    return all;
}

static int compare_duplicates(const void *left, const void *right) {
    const struct ga_duplicate *a = left;
    const struct ga_duplicate *b = right;
    return a->bytes != b->bytes ? GA_ORDER(b->bytes, a->bytes) : GA_ORDER(a->first, b->first);
}

bool ga_largest_find_duplicates(const struct ga_heap *heap, const struct ga_groups *groups,
                                ga_duplicate_list *list) {
    struct ga_map rows = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < heap->charges.count; i++) {
        const struct ga_charge *charge = &heap->charges.items[i];
        uint32_t group = ga_ids_get(&groups->of_object, charge->object);
        if (charge->kind != GA_CHARGE_DUPLICATE || group == GA_NONE)
            continue;
        struct ga_duplicate fresh = {groups->tree.items[group].holder, (ga_object_id)charge->key, 0,
                                     0};
        uint32_t row = ga_map_number(&rows, ga_map_hash((uintptr_t)fresh.holder) + fresh.first);
        ok = row < list->count || (row != GA_NONE && ga_array_push(list, fresh));
        if (ok) {
            list->items[row].copies++;
            list->items[row].bytes += charge->amount;
        }
    }
    ga_map_free(&rows);
    ga_array_sort(list, compare_duplicates);
    return ok;
}
