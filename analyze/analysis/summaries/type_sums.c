#include "analysis/summaries/type_sums.h"

#include "graph/column.h"

#include <string.h>

struct type_state {
    uint32_t row[GA_GEN_UNKNOWN + 1][GA_SPACE_COUNT]; /* an index plus one; 0 for none yet */
    uint32_t open; /* its objects on the way down the dominator tree to the current one */
};

/* The dominator tree, with links downwards. */
struct links {
    ga_object_id first_child;
    ga_object_id next_sibling;
};

struct summer {
    const struct ga_heap *heap;
    const struct ga_dominators *dominators;
    struct ga_type_sums *sums;
    struct type_state *types;
    struct links *links;
};

static uint32_t *row_of(const struct summer *summer, ga_object_id object) {
    struct ga_age age = summer->heap->age[object];
    return &summer->types[ga_heap_type(summer->heap, object)].row[age.gen][age.space];
}

static bool count_objects(const struct summer *summer) {
    const struct ga_heap *heap = summer->heap;
    for (ga_object_id object = 0; object < heap->object_count; object++) {
        uint32_t *row = row_of(summer, object);
        if (*row == 0) {
            struct ga_age age = heap->age[object];
            struct ga_type_sum sum = {
                .type = ga_heap_type(heap, object), .gen = age.gen, .space = age.space};
            if (!ga_array_push(&summer->sums->rows, sum))
                return false;
            *row = summer->sums->rows.count;
        }
        struct ga_type_sum *sum = &summer->sums->rows.items[*row - 1];
        sum->objects++;
        sum->bytes += ga_heap_size(heap, object);
        if (ga_bits_get(summer->dominators->live, object)) {
            sum->live_objects++;
            sum->live_bytes += ga_heap_size(heap, object);
        }
    }
    return true;
}

static void link_children(const struct summer *summer) {
    memset(summer->links, 0xFF, summer->heap->object_count * sizeof *summer->links);
    for (ga_object_id object = summer->heap->object_count; object-- > 0;) {
        ga_object_id dominator = summer->dominators->dominator[object];
        if (dominator != GA_NONE) {
            summer->links[object].next_sibling = summer->links[dominator].first_child;
            summer->links[dominator].first_child = object;
        }
    }
}

/* Leaves an object, and those above it that have no more children. Returns the next to enter. */
static ga_object_id leave(const struct summer *summer, ga_object_id object) {
    for (; object != GA_NONE; object = summer->dominators->dominator[object]) {
        summer->types[ga_heap_type(summer->heap, object)].open--;
        if (summer->links[object].next_sibling != GA_NONE)
            return summer->links[object].next_sibling;
    }
    return GA_NONE;
}

static void add_retained_from(const struct summer *summer, ga_object_id top) {
    for (ga_object_id object = top; object != GA_NONE;) {
        if (summer->types[ga_heap_type(summer->heap, object)].open++ == 0)
            summer->sums->rows.items[*row_of(summer, object) - 1].retained +=
                ga_sizes_get(&summer->dominators->retained, object);
        ga_object_id child = summer->links[object].first_child;
        object = child != GA_NONE ? child : leave(summer, object);
    }
}

bool ga_type_sums_compute(const struct ga_heap *heap, const struct ga_dominators *dominators,
                          struct ga_type_sums *sums) {
    struct summer summer = {
        .heap = heap,
        .dominators = dominators,
        .sums = sums,
        .types = ga_column_new(heap->types.count, sizeof *summer.types),
        .links = ga_column_new(heap->object_count, sizeof *summer.links),
    };
    bool ok = summer.types != NULL && summer.links != NULL && count_objects(&summer);
    if (ok) {
        link_children(&summer);
        for (ga_object_id object = 0; object < heap->object_count; object++) {
            if (dominators->dominator[object] == GA_NONE && ga_bits_get(dominators->live, object))
                add_retained_from(&summer, object);
        }
    }
    free(summer.types);
    free(summer.links);
    return ok;
}

void ga_type_sums_free(struct ga_type_sums *sums) {
    ga_array_free(&sums->rows);
}
