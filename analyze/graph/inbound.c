/* A counting sort. To bound its memory it sorts one range of targets at a time, and reads all
 * references again for each: at most nine times. */
#include "graph/inbound.h"

#include "base/numbers.h"
#include "graph/column.h"

struct entry {
    ga_object_id source;
    uint32_t slot;
};

struct sorter {
    const struct ga_heap *heap;
    const uint64_t *wanted;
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

static bool is_wanted(const uint64_t *wanted, ga_object_id target) {
    return wanted == NULL || ga_bits_get(wanted, target);
}

size_t ga_inbound_pick(const struct ga_heap *heap, const uint64_t *targets, ga_object_id low,
                       ga_object_id high, ga_ref_id *next, ga_ref_id *picked) {
    const ga_object_id *target = heap->ref_target;
    ga_ref_id end = *next + ga_least(GA_INBOUND_CHUNK, heap->ref_count - *next);
    size_t count = 0;
#pragma GCC unroll 4
    for (ga_ref_id ref = *next; ref < end; ref++) {
        picked[count] = ref;
        count += (target[ref] - low < high - low) & is_wanted(targets, target[ref]);
    }
    *next = end;
    return count;
}

static void sort_range(struct sorter sorter, ga_object_id low, ga_object_id high) {
    const struct ga_heap *heap = sorter.heap;
    const ga_object_id *targets = heap->ref_target;
    ga_object_id source = 0;
    for (ga_ref_id ref = 0; ref < heap->ref_count;) {
        ga_ref_id picked[GA_INBOUND_CHUNK];
        size_t count = ga_inbound_pick(heap, sorter.wanted, low, high, &ref, picked);
        for (size_t i = 0; i < count; i++) {
            if (count - i > GA_LOOKAHEAD)
                __builtin_prefetch(&sorter.place[targets[picked[i + GA_LOOKAHEAD]]]);
            source = ga_inbound_source(heap, source, picked[i]);
            sorter.entries[sorter.place[targets[picked[i]]]++] =
                (struct entry){source, picked[i] - heap->first_ref[source]};
        }
    }
}

static bool visit_range(const struct sorter *sorter, ga_object_id low, ga_object_id high) {
    sort_range(*sorter, low, high);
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
    for (ga_ref_id ref = 0, count = heap->ref_count; ref < count; ref++) {
        if (is_wanted(sorter->wanted, heap->ref_target[ref]))
            sorter->place[heap->ref_target[ref]]++;
    }
    for (ga_object_id low = 0; low < heap->object_count;) {
        ga_object_id high = plan_range(sorter, low);
        if (high == low ? !visit_one_target(sorter, high++) : !visit_range(sorter, low, high))
            return false;
        low = high;
    }
    return true;
}

bool ga_inbound_visit(const struct ga_heap *heap, const uint64_t *targets,
                      ga_inbound_visitor *visit, void *context) {
    uint32_t capacity = heap->ref_count / 4 + 1;
    struct sorter sorter = {
        .heap = heap,
        .wanted = targets,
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
