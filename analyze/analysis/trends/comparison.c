#include "analysis/trends/comparison.h"

#include "analysis/holders/starts.h"

#include <string.h>

struct summing {
    struct ga_comparison *result;
    struct ga_map type_numbers;
    struct ga_map holder_numbers;
    struct ga_map type_places; /* by holder and type: an index into the holder's types */
};

static void add_node(struct ga_amounts *sum, const struct ga_chain_node *node, enum ga_side side) {
    sum->objects[side] += node->objects;
    sum->bytes[side] += node->bytes;
}

static bool add_to_types(ga_type_changes *types, struct ga_map *places, uint64_t key,
                         const struct ga_chain_node *node, enum ga_side side) {
    uint32_t place = ga_map_get(places, key);
    if (place >= types->count) {
        place = (uint32_t)types->count;
        if (!ga_map_put(places, key, place) ||
            !ga_array_push(types, (struct ga_type_change){.type = node->type}))
            return false;
    }
    add_node(&types->items[place].amounts, node, side);
    return true;
}

static bool sum_tree(struct summing *sums, const ga_chain_tree *tree, enum ga_side side) {
    struct ga_comparison *result = sums->result;
    for (const struct ga_chain_node *node = tree->items; node < tree->items + tree->count; node++) {
        const char *name = tree->items[node->start].holder;
        uint32_t number = ga_map_number(&sums->holder_numbers, (uintptr_t)name);
        if (number == result->holders.count &&
            !ga_array_push(&result->holders, (struct ga_holder_change){.holder = name}))
            return false;
        if (number >= result->holders.count ||
            !add_to_types(&result->types, &sums->type_numbers, (uintptr_t)node->type, node, side))
            return false;
        struct ga_holder_change *holder = &result->holders.items[number];
        uint32_t type = ga_map_get(&sums->type_numbers, (uintptr_t)node->type);
        if (!add_to_types(&holder->types, &sums->type_places, ga_map_pair(number, type), node,
                          side))
            return false;
        add_node(&holder->amounts, node, side);
        add_node(&result->whole, node, side);
    }
    return true;
}

static bool describe(struct ga_holder_change *holder, const ga_chain_tree *tree,
                     const struct ga_gain *gains, uint32_t index) {
    const struct ga_chain_node *start = &tree->items[tree->items[index].start];
    holder->holder = ga_chain_node_headline(start);
    holder->pattern = start->pattern;
    holder->advice = start->advice;
    holder->telling_type = ga_starts_telling_type(tree, index);
    uint32_t growing =
        holder->side == GA_NEW ? ga_starts_growing_step(tree, gains, index) : GA_NONE;
    return ga_chain_tree_chain(tree, index, growing, &holder->chain);
}

/* Describes the holders that are larger on this side, each by its node that gained most. */
static bool describe_side(const struct summing *sums, const ga_chain_tree trees[GA_SIDE_COUNT],
                          enum ga_side side) {
    const ga_chain_tree *tree = &trees[side];
    struct ga_holder_change *holders = sums->result->holders.items;
    size_t count = sums->result->holders.count;
    struct ga_gain *gains = ga_starts_gains(&trees[side == GA_NEW ? GA_OLD : GA_NEW], tree);
    uint32_t *best = calloc(count + 1, sizeof *best); /* by holder: a node, plus one */
    bool ok = gains != NULL && best != NULL;
    for (uint32_t i = 0; ok && i < tree->count; i++) {
        const char *name = tree->items[tree->items[i].start].holder;
        uint32_t *node = &best[ga_map_get(&sums->holder_numbers, (uintptr_t)name)];
        if (*node == 0 || gains[i].bytes > gains[*node - 1].bytes)
            *node = i + 1;
    }
    for (size_t i = 0; ok && i < count; i++) {
        int64_t delta = ga_bytes_delta(&holders[i].amounts);
        if (best[i] != 0 && (side == GA_NEW ? delta > 0 : delta < 0)) {
            holders[i].side = side;
            ok = describe(&holders[i], tree, gains, best[i] - 1);
        }
    }
    free(best);
    free(gains);
    return ok;
}

static int compare_types(const void *left, const void *right) {
    const struct ga_type_change *a = left;
    const struct ga_type_change *b = right;
    int order = GA_ORDER(ga_bytes_delta(&b->amounts), ga_bytes_delta(&a->amounts));
    return order != 0 ? order : strcmp(a->type, b->type);
}

static int compare_holders(const void *left, const void *right) {
    const struct ga_holder_change *a = left;
    const struct ga_holder_change *b = right;
    int order = GA_ORDER(ga_bytes_delta(&b->amounts), ga_bytes_delta(&a->amounts));
    return order != 0 ? order : strcmp(a->holder, b->holder);
}

static void rank_types(ga_type_changes *types) {
    size_t kept = 0;
    for (size_t i = 0; i < types->count; i++) {
        const struct ga_amounts *amounts = &types->items[i].amounts;
        if (ga_bytes_delta(amounts) != 0 || ga_objects_delta(amounts) != 0)
            types->items[kept++] = types->items[i];
    }
    types->count = kept;
    ga_array_sort(types, compare_types);
}

static void rank_holders(struct ga_comparison *result) {
    size_t kept = 0;
    for (size_t i = 0; i < result->holders.count; i++) {
        struct ga_holder_change *holder = &result->holders.items[i];
        rank_types(&holder->types);
        if (ga_bytes_delta(&holder->amounts) != 0)
            result->holders.items[kept++] = *holder;
        else
            ga_array_free(&holder->types);
    }
    result->holders.count = kept;
    ga_array_sort(&result->holders, compare_holders);
}

bool ga_comparison_compute(ga_chain_tree trees[GA_SIDE_COUNT], struct ga_comparison *result) {
    struct summing sums = {.result = result};
    struct ga_tree_series series = {.trees = (ga_chain_tree *[]){&trees[GA_OLD], &trees[GA_NEW]},
                                    .count = GA_SIDE_COUNT,
                                    .least_change = 1};
    bool ok = ga_starts_find(&series) && sum_tree(&sums, &trees[GA_NEW], GA_NEW) &&
              sum_tree(&sums, &trees[GA_OLD], GA_OLD) && describe_side(&sums, trees, GA_NEW) &&
              describe_side(&sums, trees, GA_OLD);
    rank_types(&result->types);
    rank_holders(result);
    ga_map_free(&sums.type_numbers);
    ga_map_free(&sums.holder_numbers);
    ga_map_free(&sums.type_places);
    return ok;
}

void ga_comparison_free(struct ga_comparison *comparison) {
    for (size_t i = 0; i < comparison->holders.count; i++) {
        ga_array_free(&comparison->holders.items[i].types);
        ga_array_free(&comparison->holders.items[i].chain);
    }
    ga_array_free(&comparison->holders);
    ga_array_free(&comparison->types);
    *comparison = (struct ga_comparison){0};
}
