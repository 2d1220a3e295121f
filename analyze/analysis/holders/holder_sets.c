#include "analysis/holders/holder_sets.h"

#include "base/names.h"

#include <string.h>

/* Past this many, a new combination of holders is "many", and unions are no longer remembered. */
#define MAX_JOINT_SETS 50000
#define MAX_UNIONS 500000

bool ga_holder_sets_init(struct ga_holder_sets *sets) {
    *sets = (struct ga_holder_sets){0};
    return ga_array_push(&sets->all, (struct ga_holder_set){0});
}

void ga_holder_sets_free(struct ga_holder_sets *sets) {
    ga_array_free(&sets->all);
    ga_map_free(&sets->by_hash);
    ga_map_free(&sets->by_holder);
    ga_map_free(&sets->unions);
    *sets = (struct ga_holder_sets){0};
}

static ga_holder_set_id add(struct ga_holder_sets *sets, const struct ga_holder_set *set,
                            struct ga_map *index, uint64_t key) {
    ga_holder_set_id id = sets->all.count;
    if (ga_array_push(&sets->all, *set) && ga_map_put(index, key, id))
        return id;
    sets->failed = true;
    return GA_HOLDER_SET_MANY;
}

ga_holder_set_id ga_holder_sets_single(struct ga_holder_sets *sets, uint32_t holder) {
    ga_holder_set_id id = ga_map_get(&sets->by_holder, holder);
    if (id != GA_NONE)
        return id;
    return add(sets, &(struct ga_holder_set){1, {holder}}, &sets->by_holder, holder);
}

static ga_holder_set_id intern_joint(struct ga_holder_sets *sets, const struct ga_holder_set *set) {
    uint64_t key = ga_names_hash((const char *)set, sizeof *set);
    for (ga_holder_set_id id; (id = ga_map_get(&sets->by_hash, key)) != GA_NONE; key++) {
        if (memcmp(&sets->all.items[id], set, sizeof *set) == 0)
            return id;
    }
    if (sets->by_hash.count >= MAX_JOINT_SETS)
        return GA_HOLDER_SET_MANY;
    return add(sets, set, &sets->by_hash, key);
}

/* False when the result does not fit. */
static bool merge(const struct ga_holder_set *a, const struct ga_holder_set *b,
                  struct ga_holder_set *merged) {
    uint32_t i = 0;
    uint32_t j = 0;
    while (i < a->count || j < b->count) {
        if (merged->count == GA_HOLDER_SET_MAX)
            return false;
        uint32_t left = i < a->count ? a->holders[i] : GA_NONE;
        uint32_t right = j < b->count ? b->holders[j] : GA_NONE;
        merged->holders[merged->count++] = left < right ? left : right;
        i += left <= right;
        j += right <= left;
    }
    return true;
}

ga_holder_set_id ga_holder_sets_union(struct ga_holder_sets *sets, ga_holder_set_id a,
                                      ga_holder_set_id b) {
    if (a == GA_NONE || a == b)
        return b;
    if (a == GA_HOLDER_SET_MANY || b == GA_HOLDER_SET_MANY)
        return GA_HOLDER_SET_MANY;
    uint64_t key = a < b ? ga_map_pair(a, b) : ga_map_pair(b, a);
    ga_holder_set_id id = ga_map_get(&sets->unions, key);
    if (id != GA_NONE)
        return id;
    struct ga_holder_set merged = {0};
    bool fits = merge(&sets->all.items[a], &sets->all.items[b], &merged);
    id = fits ? intern_joint(sets, &merged) : GA_HOLDER_SET_MANY;
    if (sets->unions.count < MAX_UNIONS && !ga_map_put(&sets->unions, key, id))
        sets->failed = true;
    return id;
}
