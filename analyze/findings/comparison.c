#include "findings/comparison.h"

#include "base/text.h"

/* The groups of both heaps that have one path, name by name. */
struct pair {
    uint32_t parent;                                  /* an earlier pair, or GA_NONE */
    uint32_t start;                                   /* the pair at which its change starts */
    const struct ga_chain_node *nodes[GA_SIDE_COUNT]; /* NULL on a side that lacks it */
    struct ga_amounts own;
    uint64_t below[GA_SIDE_COUNT]; /* its bytes with those of its descendants */
};

struct matching {
    ga_type_changes types; /* every one, by its number */
    struct ga_map type_numbers;
    struct ga_map field_numbers;
    struct ga_map step_numbers;
    struct ga_map pair_numbers;
    GA_ARRAY(struct pair) pairs;
};

static void add_amounts(struct ga_amounts *sum, const struct ga_amounts *part) {
    for (int side = 0; side < GA_SIDE_COUNT; side++) {
        sum->objects[side] += part->objects[side];
        sum->bytes[side] += part->bytes[side];
    }
}

static const struct ga_chain_node *node_of(const struct pair *pair) {
    return pair->nodes[pair->nodes[GA_NEW] != NULL ? GA_NEW : GA_OLD];
}

static bool count_types(struct matching *work, const ga_chain_tree *tree, enum ga_side side) {
    for (size_t i = 0; i < tree->count; i++) {
        const struct ga_chain_node *node = &tree->items[i];
        uint32_t number = ga_map_number(&work->type_numbers, (uintptr_t)node->type);
        if (number == work->types.count &&
            !ga_array_push(&work->types, (struct ga_type_change){.type = node->type}))
            return false;
        if (number >= work->types.count)
            return false;
        work->types.items[number].amounts.objects[side] += node->objects;
        work->types.items[number].amounts.bytes[side] += node->bytes;
    }
    return true;
}

/* The shortest path to a service changes by chance, and a fix renames fields. So an object that is
 * the only one of its type in both heaps is matched wherever it is. */
static bool is_landmark(const struct ga_type_change *type) {
    return type->amounts.objects[GA_OLD] == 1 && type->amounts.objects[GA_NEW] == 1 &&
           !ga_ends_with(type->type, "]");
}

/* GA_NONE when memory runs out. */
static uint32_t find_pair(struct matching *work, const struct ga_chain_node *node,
                          uint32_t parent) {
    uint32_t type = ga_map_get(&work->type_numbers, (uintptr_t)node->type);
    bool anywhere = type < work->types.count && is_landmark(&work->types.items[type]);
    uint32_t field = ga_map_number(&work->field_numbers, anywhere ? 0 : (uintptr_t)node->field);
    uint32_t step = ga_map_number(&work->step_numbers, ga_map_pair(field, type));
    uint32_t pair =
        ga_map_number(&work->pair_numbers, ga_map_pair(anywhere ? GA_NONE : parent, step));
    if (field == GA_NONE || step == GA_NONE ||
        (pair == work->pairs.count &&
         !ga_array_push(&work->pairs, (struct pair){.parent = parent})))
        return GA_NONE;
    return pair;
}

static bool match_tree(struct matching *work, const ga_chain_tree *tree, enum ga_side side) {
    uint32_t *pair_of = calloc(tree->count + 1, sizeof *pair_of);
    bool ok = pair_of != NULL;
    for (size_t i = 0; ok && i < tree->count; i++) {
        const struct ga_chain_node *node = &tree->items[i];
        pair_of[i] = find_pair(work, node, node->parent < i ? pair_of[node->parent] : GA_NONE);
        ok = pair_of[i] < work->pairs.count;
        if (ok) {
            struct pair *pair = &work->pairs.items[pair_of[i]];
            pair->nodes[side] = pair->nodes[side] != NULL ? pair->nodes[side] : node;
            pair->own.objects[side] += node->objects;
            pair->own.bytes[side] += node->bytes;
        }
    }
    free(pair_of);
    return ok;
}

/* Whether owners that came or went account for half of the change below one of their fields. */
static bool follows_owners(const struct pair *owner, const struct pair *field) {
    enum ga_side larger = field->below[GA_NEW] >= field->below[GA_OLD] ? GA_NEW : GA_OLD;
    enum ga_side smaller = larger == GA_NEW ? GA_OLD : GA_NEW;
    const uint64_t *owners = owner->own.objects;
    if (owners[larger] <= owners[smaller])
        return false;
    double share = (double)(owners[larger] - owners[smaller]) / (double)owners[larger];
    return 2 * share * (double)field->below[larger] >=
           (double)(field->below[larger] - field->below[smaller]);
}

/* A stack is no field to change: below its one object, the fields say more. */
static bool is_lone_local(const struct pair *pairs, const struct pair *owner) {
    return owner->own.objects[GA_OLD] + owner->own.objects[GA_NEW] == 1 &&
           owner->parent != GA_NONE && pairs[owner->parent].parent == GA_NONE &&
           ga_starts_with(node_of(&pairs[owner->parent])->type, "stack");
}

static void find_starts(struct pair *pairs, size_t count) {
    for (size_t i = count; i-- > 0;) {
        for (int side = 0; side < GA_SIDE_COUNT; side++) {
            pairs[i].below[side] += pairs[i].own.bytes[side];
            if (pairs[i].parent != GA_NONE)
                pairs[pairs[i].parent].below[side] += pairs[i].below[side];
        }
    }
    for (uint32_t i = 0; i < count; i++) {
        const struct pair *owner = pairs[i].parent != GA_NONE ? &pairs[pairs[i].parent] : NULL;
        bool inherits =
            owner != NULL && (node_of(owner)->holder == node_of(&pairs[i])->holder ||
                              (follows_owners(owner, &pairs[i]) && !is_lone_local(pairs, owner)));
        pairs[i].start = inherits ? owner->start : i;
    }
}

/* Sums the pairs by the holder of their start, and within that by type. */
struct summing {
    struct ga_map holder_numbers;
    struct ga_map type_places; /* by holder and type: an index into the holder's types */
};

static bool add_to_holder(const struct matching *work, struct summing *sums,
                          const struct pair *pair, struct ga_comparison *result) {
    const char *name = node_of(&work->pairs.items[pair->start])->holder;
    uint32_t number = ga_map_number(&sums->holder_numbers, (uintptr_t)name);
    if (number == result->holders.count &&
        !ga_array_push(&result->holders, (struct ga_holder_change){.holder = name}))
        return false;
    if (number >= result->holders.count)
        return false;
    struct ga_holder_change *holder = &result->holders.items[number];
    const char *type = node_of(pair)->type;
    uint64_t key = ga_map_pair(number, ga_map_get(&work->type_numbers, (uintptr_t)type));
    uint32_t place = ga_map_get(&sums->type_places, key);
    if (place >= holder->types.count) {
        place = (uint32_t)holder->types.count;
        if (!ga_map_put(&sums->type_places, key, place) ||
            !ga_array_push(&holder->types, (struct ga_type_change){.type = type}))
            return false;
    }
    add_amounts(&holder->types.items[place].amounts, &pair->own);
    add_amounts(&holder->amounts, &pair->own);
    add_amounts(&result->whole, &pair->own);
    return true;
}

static bool choose_examples(const struct matching *work, const struct summing *sums,
                            struct ga_comparison *result) {
    uint64_t *largest = calloc(result->holders.count + 1, sizeof *largest);
    for (size_t i = 0; largest != NULL && i < work->pairs.count; i++) {
        const struct pair *pair = &work->pairs.items[i];
        const char *name = node_of(&work->pairs.items[pair->start])->holder;
        uint32_t number = ga_map_get(&sums->holder_numbers, (uintptr_t)name);
        struct ga_holder_change *holder = &result->holders.items[number];
        enum ga_side side = ga_bytes_delta(&holder->amounts) >= 0 ? GA_NEW : GA_OLD;
        uint64_t more = pair->own.bytes[side];
        uint64_t less = pair->own.bytes[side == GA_NEW ? GA_OLD : GA_NEW];
        if (more > less && more - less > largest[number]) {
            largest[number] = more - less;
            holder->side = side;
            holder->group_id = pair->nodes[side]->id;
        }
    }
    free(largest);
    return largest != NULL;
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

bool ga_comparison_compute(const ga_chain_tree trees[GA_SIDE_COUNT], struct ga_comparison *result) {
    struct matching work = {0};
    struct summing sums = {0};
    /* The new heap goes first, so that a landmark has its place in that one. */
    bool ok =
        count_types(&work, &trees[GA_NEW], GA_NEW) && count_types(&work, &trees[GA_OLD], GA_OLD) &&
        match_tree(&work, &trees[GA_NEW], GA_NEW) && match_tree(&work, &trees[GA_OLD], GA_OLD);
    if (ok)
        find_starts(work.pairs.items, work.pairs.count);
    for (size_t i = 0; ok && i < work.pairs.count; i++)
        ok = add_to_holder(&work, &sums, &work.pairs.items[i], result);
    ok = ok && choose_examples(&work, &sums, result);
    result->types = work.types;
    rank_types(&result->types);
    rank_holders(result);
    ga_map_free(&sums.holder_numbers);
    ga_map_free(&sums.type_places);
    ga_map_free(&work.type_numbers);
    ga_map_free(&work.field_numbers);
    ga_map_free(&work.step_numbers);
    ga_map_free(&work.pair_numbers);
    ga_array_free(&work.pairs);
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
