#include "input/core/regions.h"

enum {
    GET_GC_HEAP_DATA = 46,
    GET_GC_HEAP_LIST = 47,
    GET_GC_HEAP_DETAILS = 48,
    GET_GC_HEAP_STATIC_DATA = 49,
    GET_HEAP_SEGMENT_DATA = 50,
};

/* In ISOSDacInterface8. Each has a twin for a heap of the server collector, this far after it. */
enum {
    GET_GENERATION_TABLE = 4,
    GET_FINALIZATION_FILL_POINTERS = 5,
    TO_SERVER = 2
};

enum {
    LARGE_GENERATION = 3,
    PINNED_GENERATION = 4,
    GENERATION_COUNT = 5,
    /* The queue has a part for each generation, and then two of objects whose finalizers are due.
     */
    QUEUE_PARTS = GENERATION_COUNT + 2,
    IS_FROZEN = 1,
    HEAPS_MAX = 4096,
    SEGMENTS_MAX = 1 << 24
};

struct generation {
    uint64_t first_segment, start, allocation_start, allocation_limit;
};

struct heap {
    uint64_t address, end_of_young;
    uint64_t unused[23];
    uint64_t young_segment;
    uint64_t unused_too[7];
    uint64_t lowest, highest, cards;
};

struct segment {
    uint64_t address, end, committed, reserved, used, start, next, heap, high_mark, flags,
        background_end;
};

struct gap {
    uint64_t start;
    uint64_t end;
};

struct lister {
    const struct ga_dac *dac;
    struct ga_clr_gc_state *state;
    GA_ARRAY(struct gap) gaps; /* in order of address */
    uint64_t segment_count;
};

static int compare_gaps(const void *a, const void *b) {
    return GA_ORDER(((const struct gap *)a)->start, ((const struct gap *)b)->start);
}

/* Room for a filler object follows a thread's limit. */
static bool list_gaps(struct lister *lister, const struct ga_pages *list) {
    const struct ga_dac_thread *threads = list->bytes;
    for (size_t i = 0; i < GA_PAGES_COUNT(list, *threads); i++) {
        struct gap gap = {threads[i].allocation_start,
                          threads[i].allocation_limit + GA_CLR_SMALLEST_OBJECT};
        if (gap.start != 0 && gap.start < gap.end && !ga_array_push(&lister->gaps, gap))
            return false;
    }
    ga_array_sort(&lister->gaps, compare_gaps);
    return true;
}

static void add_piece(struct lister *lister, struct ga_spool_region region, uint64_t end) {
    region.length = end - region.start;
    if (region.start < end && !ga_pages_append(&lister->state->regions, &region, sizeof region))
        lister->state->incomplete = true;
}

static void add_region(struct lister *lister, struct ga_spool_region region, uint64_t end) {
    for (size_t i = 0; i < lister->gaps.count && lister->gaps.items[i].start < end; i++) {
        if (lister->gaps.items[i].start >= region.start) {
            add_piece(lister, region, lister->gaps.items[i].start);
            region.start = lister->gaps.items[i].end;
        }
    }
    add_piece(lister, region, end);
}

/* Where there are segments and not regions, one of them ends with both young generations. */
static bool has_segments(const struct generation *generations) {
    return generations[0].first_segment == generations[1].first_segment;
}

static bool add_generation(struct lister *lister, const struct heap *heap,
                           const struct generation *generations, unsigned number) {
    static const enum ga_space spaces[GENERATION_COUNT] = {
        [LARGE_GENERATION] = GA_SPACE_LARGE, [PINNED_GENERATION] = GA_SPACE_PINNED};
    struct segment segment = {0};
    for (uint64_t at = generations[number].first_segment; at != 0; at = segment.next) {
        if (++lister->segment_count > SEGMENTS_MAX ||
            !ga_dac_describe(lister->dac, GET_HEAP_SEGMENT_DATA, at, &segment))
            return false;
        struct ga_spool_region region = {.start = segment.start,
                                         .gen = number < GA_GEN_OLDEST ? number : GA_GEN_OLDEST,
                                         .space = segment.flags & IS_FROZEN ? GA_SPACE_FROZEN
                                                                            : spaces[number]};
        /* The segment that is being allocated in does not know its own end. */
        uint64_t end = at == heap->young_segment ? heap->end_of_young : segment.end;
        if (at == heap->young_segment && has_segments(generations)) {
            region.start = number < GA_GEN_OLDEST ? generations[number].start : segment.start;
            end = number > 0 ? generations[number - 1].start : end;
        }
        add_region(lister, region, end);
    }
    return true;
}

/* `heap` is 0 for the workstation collector. */
static bool ask_heap(const struct ga_dac *dac, unsigned slot, uint64_t heap, uint32_t count,
                     void *items) {
    uint32_t needed = 0;
    struct ga_com *interface = dac->generations;
    ga_hresult status = heap
                            ? GA_COM_METHOD(interface, slot + TO_SERVER, uint64_t, uint32_t, void *,
                                            uint32_t *)(interface, heap, count, items, &needed)
                            : GA_COM_METHOD(interface, slot, uint32_t, void *,
                                            uint32_t *)(interface, count, items, &needed);
    return status == GA_S_OK && needed == count;
}

static bool add_due_finalizers(struct lister *lister, uint64_t heap) {
    uint64_t ends[QUEUE_PARTS];
    if (!ask_heap(lister->dac, GET_FINALIZATION_FILL_POINTERS, heap, QUEUE_PARTS, ends))
        return false;
    for (uint64_t at = ends[GENERATION_COUNT - 1]; at < ends[QUEUE_PARTS - 1]; at += GA_CLR_WORD) {
        const uint8_t *slot = ga_core_bytes(lister->dac->memory->core, at, GA_CLR_WORD);
        if (slot == NULL)
            return false;
        struct ga_clr_root root = {.kind = GA_ROOT_FINALIZER};
        memcpy(&root.address, slot, sizeof root.address);
        if (root.address != 0 && !ga_pages_append(&lister->state->roots, &root, sizeof root))
            lister->state->incomplete = true;
    }
    return true;
}

static bool add_heap(struct lister *lister, uint64_t address, struct ga_core_collector *collector) {
    struct heap heap = {0};
    struct generation generations[GENERATION_COUNT];
    if (!(address ? ga_dac_describe(lister->dac, GET_GC_HEAP_DETAILS, address, &heap)
                  : ga_dac_get(lister->dac, GET_GC_HEAP_STATIC_DATA, &heap)) ||
        !ask_heap(lister->dac, GET_GENERATION_TABLE, address, GENERATION_COUNT, generations))
        return false;
    collector->reserved_bytes = has_segments(generations) ? 0 : heap.highest - heap.lowest;
    for (unsigned number = 0; number < GENERATION_COUNT; number++) {
        if (!add_generation(lister, &heap, generations, number))
            return false;
    }
    return add_due_finalizers(lister, address);
}

static bool add_heaps(struct lister *lister, uint32_t count, struct ga_core_collector *collector) {
    if (!collector->is_server)
        return add_heap(lister, 0, collector);
    uint64_t heaps[HEAPS_MAX];
    struct ga_com *sos = lister->dac->sos;
    uint32_t needed;
    bool ok = count <= HEAPS_MAX && GA_COM_METHOD(sos, GET_GC_HEAP_LIST, uint32_t, uint64_t *,
                                                  uint32_t *)(sos, count, heaps, &needed) >= 0;
    for (uint32_t i = 0; ok && i < count; i++)
        ok = add_heap(lister, heaps[i], collector);
    return ok;
}

static bool has_every_region(const struct ga_core *core, const struct ga_pages *list) {
    const struct ga_spool_region *regions = list->bytes;
    for (size_t i = 0; i < GA_PAGES_COUNT(list, *regions); i++) {
        if (ga_core_bytes(core, regions[i].start, regions[i].length) == NULL)
            return false;
    }
    return list->length > 0;
}

bool ga_core_regions_read(const struct ga_dac *dac, const struct ga_pages *threads,
                          struct ga_clr_gc_state *state, struct ga_core_collector *collector,
                          struct ga_error *error) {
    const struct ga_core *core = dac->memory->core;
    struct {
        uint32_t is_server, is_consistent, heap_count, oldest;
    } summary = {0};
    if (!ga_dac_get(dac, GET_GC_HEAP_DATA, &summary))
        return ga_fail(error, "%s " GA_CORE_HAS_NO_HEAP, core->path);
    if (!summary.is_consistent)
        return ga_fail(
            error,
            "%s was taken during a garbage collection, when the heap cannot be read: take "
            "another, or use `genaware snapshot`, which waits for its end",
            core->path);
    collector->is_server = summary.is_server;
    struct lister lister = {.dac = dac, .state = state};
    state->incomplete |= !list_gaps(&lister, threads);
    bool ok = add_heaps(&lister, summary.heap_count, collector) &&
              has_every_region(core, &state->regions);
    ga_array_free(&lister.gaps);
    if (!ok)
        return ga_fail(error, "%s " GA_CORE_HAS_NO_HEAP, core->path);
    ga_clr_gc_state_order_regions(state);
    return true;
}
