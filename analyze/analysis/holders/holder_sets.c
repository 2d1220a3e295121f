#include "analysis/holders/holder_sets.h"

#include "base/names.h"

#include <string.h>

/* Past this many, a new combination of holders is "many", and unions are no longer remembered. */
#define MAX_JOINT_LABELS 50000
#define MAX_UNIONS 500000

bool ga_labels_init(struct ga_labels *labels) {
    *labels = (struct ga_labels){0};
    return ga_array_push(&labels->all, (struct ga_label){0});
}

void ga_labels_free(struct ga_labels *labels) {
    ga_array_free(&labels->all);
    ga_map_free(&labels->by_hash);
    ga_map_free(&labels->by_holder);
    ga_map_free(&labels->unions);
    *labels = (struct ga_labels){0};
}

static ga_label_id add(struct ga_labels *labels, const struct ga_label *label, struct ga_map *index,
                       uint64_t key) {
    ga_label_id id = labels->all.count;
    if (ga_array_push(&labels->all, *label) && ga_map_put(index, key, id))
        return id;
    labels->failed = true;
    return GA_LABEL_MANY;
}

ga_label_id ga_labels_single(struct ga_labels *labels, uint32_t holder) {
    ga_label_id id = ga_map_get(&labels->by_holder, holder);
    if (id != GA_NONE)
        return id;
    return add(labels, &(struct ga_label){1, {holder}}, &labels->by_holder, holder);
}

static ga_label_id intern_joint(struct ga_labels *labels, const struct ga_label *label) {
    uint64_t key = ga_names_hash((const char *)label, sizeof *label);
    for (ga_label_id id; (id = ga_map_get(&labels->by_hash, key)) != GA_NONE; key++) {
        if (memcmp(&labels->all.items[id], label, sizeof *label) == 0)
            return id;
    }
    if (labels->by_hash.count >= MAX_JOINT_LABELS)
        return GA_LABEL_MANY;
    return add(labels, label, &labels->by_hash, key);
}

/* False when the result does not fit. */
static bool merge(const struct ga_label *a, const struct ga_label *b, struct ga_label *merged) {
    uint32_t i = 0;
    uint32_t j = 0;
    while (i < a->count || j < b->count) {
        if (merged->count == GA_LABEL_MAX_HOLDERS)
            return false;
        uint32_t left = i < a->count ? a->holders[i] : GA_NONE;
        uint32_t right = j < b->count ? b->holders[j] : GA_NONE;
        merged->holders[merged->count++] = left < right ? left : right;
        i += left <= right;
        j += right <= left;
    }
    return true;
}

ga_label_id ga_labels_union(struct ga_labels *labels, ga_label_id a, ga_label_id b) {
    if (a == GA_NONE || a == b)
        return b;
    if (a == GA_LABEL_MANY || b == GA_LABEL_MANY)
        return GA_LABEL_MANY;
    uint64_t key = a < b ? ga_map_pair(a, b) : ga_map_pair(b, a);
    ga_label_id id = ga_map_get(&labels->unions, key);
    if (id != GA_NONE)
        return id;
    struct ga_label merged = {0};
    bool fits = merge(&labels->all.items[a], &labels->all.items[b], &merged);
    id = fits ? intern_joint(labels, &merged) : GA_LABEL_MANY;
    if (labels->unions.count < MAX_UNIONS && !ga_map_put(&labels->unions, key, id))
        labels->failed = true;
    return id;
}
