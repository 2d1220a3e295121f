/* A counting sort. To bound its memory it sorts one range of targets at a time, and reads all
 * references again for each: at most nine times. */
#include "graph/inbound.h"

#include "graph/column.h"

struct entry {
    ga_object_id source;
    uint32_t slot;
};

struct sorter {
    const struct ga_heap *heap;
    ga_inbound_visitor *visit;
    void *context;
    /* By target: how many references it has; while its range is sorted, where the next one goes. */
    uint32_t *place;
    struct entry *entries;
    uint32_t capacity;
};

/* For a target with more references than there is room for. They are in order already. */
static bool visit_one_target(const struct sorter *sorter, ga_object_id target) {
    const struct ga_heap *heap = sorter->heap;
    for (ga_object_id source = 0; source < heap->object_count; source++) {
        ga_ref_id first = heap->first_ref[source];
        for (ga_ref_id ref = first; ref < heap->first_ref[source + 1]; ref++) {
            if (heap->ref_target[ref] == target &&
                !sorter->visit(sorter->context, target, source, ref - first))
                return false;
        }
    }
    return true;
}

static bool visit_range(const struct sorter *sorter, ga_object_id low, ga_object_id high) {
    const struct ga_heap *heap = sorter->heap;
    for (ga_object_id source = 0; source < heap->object_count; source++) {
        ga_ref_id first = heap->first_ref[source];
        ga_ref_id end = heap->first_ref[source + 1];
        for (ga_ref_id ref = first; ref < end; ref++) {
            if (heap->ref_count - ref > GA_LOOKAHEAD)
                __builtin_prefetch(&sorter->place[heap->ref_target[ref + GA_LOOKAHEAD]]);
            ga_object_id target = heap->ref_target[ref];
            if (target - low < high - low)
                sorter->entries[sorter->place[target]++] = (struct entry){source, ref - first};
        }
    }
    uint32_t next = 0;
    for (ga_object_id target = low; target < high; target++) {
        for (; next < sorter->place[target]; next++) {
            const struct entry *entry = &sorter->entries[next];
            if (!sorter->visit(sorter->context, target, entry->source, entry->slot))
                return false;
        }
    }
    return true;
}

/* Gives places to as many targets from `low` on as fit, and returns the first that does not. */
static ga_object_id plan_range(const struct sorter *sorter, ga_object_id low) {
    uint32_t used = 0;
    ga_object_id high = low;
    while (high < sorter->heap->object_count && sorter->place[high] <= sorter->capacity - used) {
        uint32_t count = sorter->place[high];
        sorter->place[high++] = used;
        used += count;
    }
    return high;
}

static bool visit_all(const struct sorter *sorter) {
    const struct ga_heap *heap = sorter->heap;
    for (ga_ref_id ref = 0; ref < heap->ref_count; ref++)
        sorter->place[heap->ref_target[ref]]++;
    for (ga_object_id low = 0; low < heap->object_count;) {
        ga_object_id high = plan_range(sorter, low);
        if (high == low ? !visit_one_target(sorter, high++) : !visit_range(sorter, low, high))
            return false;
        low = high;
    }
    return true;
}

bool ga_inbound_visit(const struct ga_heap *heap, ga_inbound_visitor *visit, void *context) {
    uint32_t quarter = heap->ref_count / 4 + 1;
    uint32_t capacity = quarter > heap->object_count ? quarter : heap->object_count;
    struct sorter sorter = {
        .heap = heap,
        .visit = visit,
        .context = context,
        .place = ga_column_new(heap->object_count, sizeof *sorter.place),
        .entries = ga_column_new(capacity, sizeof *sorter.entries),
        .capacity = capacity,
    };
    bool ok = sorter.place != NULL && sorter.entries != NULL && visit_all(&sorter);
    free(sorter.place);
    free(sorter.entries);
    return ok;
}
