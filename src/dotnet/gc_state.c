#include "dotnet/gc_state.h"

#include "base/array.h"

enum {
    KIND_STACK = 1,
    KIND_FINALIZER = 2,
    KIND_HANDLE = 3
};
enum {
    FLAG_PINNED = 1,
    FLAG_WEAK = 2,
    FLAG_COUNTED = 8
};

static void add(struct ga_clr_gc_state *gc_state, struct ga_pages *list, const void *item,
                size_t size) {
    if (!ga_pages_append(list, item, size))
        gc_state->incomplete = true;
}

void ga_clr_gc_state_add_survivors(struct ga_clr_gc_state *gc_state, uint32_t count,
                                   const uint64_t *old_starts, const uint64_t *new_starts,
                                   const uint64_t *lengths) {
    for (uint32_t i = 0; i < count; i++) {
        struct ga_spool_survivors run = {old_starts[i], new_starts[i], lengths[i]};
        add(gc_state, &gc_state->survivors, &run, sizeof run);
    }
}

static enum ga_root_kind root_kind(uint32_t kind, uint32_t flags) {
    switch (kind) {
    case KIND_STACK:
        return GA_ROOT_STACK;
    case KIND_FINALIZER:
        return GA_ROOT_FINALIZER;
    case KIND_HANDLE:
        if (flags & FLAG_PINNED)
            return GA_ROOT_PINNED_HANDLE;
        return flags & FLAG_COUNTED ? GA_ROOT_COUNTED_HANDLE : GA_ROOT_HANDLE;
    default:
        return GA_ROOT_OTHER;
    }
}

void ga_clr_gc_state_add_roots(struct ga_clr_gc_state *gc_state, uint32_t count,
                               const uint64_t *objects, const uint32_t *kinds,
                               const uint32_t *flags, const uint64_t *ids) {
    for (uint32_t i = 0; i < count; i++) {
        struct ga_clr_weak_root weak = {ids[i], objects[i]};
        if (objects[i] != 0 && (flags[i] & FLAG_WEAK) && gc_state->wants_weak_roots)
            add(gc_state, &gc_state->weak_roots, &weak, sizeof weak);
        if (objects[i] == 0 || (flags[i] & FLAG_WEAK))
            continue;
        struct ga_clr_root root = {objects[i], kinds[i] == KIND_STACK ? ids[i] : 0,
                                   root_kind(kinds[i], flags[i])};
        add(gc_state, &gc_state->roots, &root, sizeof root);
    }
}

void ga_clr_gc_state_add_dependents(struct ga_clr_gc_state *gc_state, uint32_t count,
                                    const uint64_t *keys, const uint64_t *values) {
    for (uint32_t i = 0; i < count; i++) {
        struct ga_clr_dependent dependent = {keys[i], values[i]};
        if (dependent.key != 0 && dependent.value != 0)
            add(gc_state, &gc_state->dependents, &dependent, sizeof dependent);
    }
}

/* Frozen first, where the collector lists the same range as its own. */
static int compare_regions(const void *first, const void *second) {
    const struct ga_spool_region *a = first;
    const struct ga_spool_region *b = second;
    return a->start != b->start ? GA_ORDER(a->start, b->start) : GA_ORDER(b->space, a->space);
}

void ga_clr_gc_state_order_regions(struct ga_clr_gc_state *gc_state) {
    struct ga_pages *list = &gc_state->regions;
    struct ga_spool_region *regions = list->bytes;
    size_t count = GA_PAGES_COUNT(list, *regions);
    qsort(regions, count, sizeof *regions, compare_regions);
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        if (kept == 0 || regions[i].start >= regions[kept - 1].start + regions[kept - 1].length)
            regions[kept++] = regions[i];
    }
    ga_pages_truncate(list, kept * sizeof *regions);
}

static int compare_address(const void *key, const void *item) {
    uint64_t address = *(const uint64_t *)key;
    const struct ga_spool_region *region = item;
    return address < region->start ? -1 : address - region->start >= region->length;
}

bool ga_clr_gc_state_in_heap(const struct ga_clr_gc_state *gc_state, uint64_t address) {
    return bsearch(&address, gc_state->regions.bytes,
                   GA_PAGES_COUNT(&gc_state->regions, struct ga_spool_region),
                   sizeof(struct ga_spool_region), compare_address) != NULL;
}

void ga_clr_gc_state_free(struct ga_clr_gc_state *gc_state) {
    ga_pages_free(&gc_state->regions_before);
    ga_pages_free(&gc_state->regions);
    ga_pages_free(&gc_state->survivors);
    ga_pages_free(&gc_state->roots);
    ga_pages_free(&gc_state->dependents);
    ga_pages_free(&gc_state->frames);
    ga_pages_free(&gc_state->weak_roots);
    *gc_state = (struct ga_clr_gc_state){0};
}
