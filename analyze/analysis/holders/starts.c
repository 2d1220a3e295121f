#include "analysis/holders/starts.h"

struct reading {
    size_t tree;
    uint64_t owners;
    uint64_t bytes; /* below the field */
};

/* Of one field below one holder, or of the objects of one type. */
struct evidence {
    struct reading first;
    struct reading last;
    uint64_t most_owners;
};

struct inquiry {
    const struct ga_tree_series *series;
    struct ga_map numbers;
    GA_ARRAY(struct evidence) all;
};

static uint64_t mix(uint64_t key, const char *pooled) {
    return ga_map_hash(key + (uintptr_t)pooled);
}

static uint64_t key_of_type(const struct ga_chain_node *node) {
    return mix(1, node->type);
}

static uint64_t key_in_place(const ga_chain_tree *tree, const struct ga_chain_node *node) {
    return mix(mix(0, node->holder), tree->items[node->parent].holder);
}

static bool is_in_question(const ga_chain_tree *tree, uint32_t index) {
    const struct ga_chain_node *node = &tree->items[index];
    return node->parent != GA_NONE && node->owners > 0 && ga_chain_tree_begins_holder(tree, index);
}

static bool add_reading(struct inquiry *inquiry, uint64_t key, struct reading reading) {
    uint32_t number = ga_map_number(&inquiry->numbers, key);
    struct evidence fresh = {.first.tree = reading.tree, .last.tree = reading.tree};
    if (number == inquiry->all.count && !ga_array_push(&inquiry->all, fresh))
        return false;
    if (number >= inquiry->all.count)
        return false;
    struct evidence *evidence = &inquiry->all.items[number];
    if (evidence->last.tree != reading.tree)
        evidence->last = (struct reading){.tree = reading.tree};
    evidence->last.owners += reading.owners;
    evidence->last.bytes += reading.bytes;
    if (evidence->first.tree == reading.tree || reading.tree <= inquiry->series->first_compared)
        evidence->first = evidence->last;
    if (reading.owners > evidence->most_owners)
        evidence->most_owners = reading.owners;
    return true;
}

static bool read_tree(struct inquiry *inquiry, size_t number) {
    const ga_chain_tree *tree = inquiry->series->trees[number];
    uint64_t *below = calloc(tree->count + 1, sizeof *below);
    bool ok = below != NULL;
    for (uint32_t i = (uint32_t)tree->count; ok && i-- > 0;) {
        const struct ga_chain_node *node = &tree->items[i];
        below[i] += node->bytes;
        if (node->parent != GA_NONE)
            below[node->parent] += below[i];
        struct reading reading = {number, node->owners, below[i]};
        ok = add_reading(inquiry, key_of_type(node), (struct reading){number, node->objects, 0}) &&
             (!is_in_question(tree, i) || add_reading(inquiry, key_in_place(tree, node), reading));
    }
    free(below);
    return ok;
}

/* A tree that is whole and lacks the field has none of it. */
static struct evidence evidence_of(const struct inquiry *inquiry, uint64_t key) {
    const struct ga_tree_series *series = inquiry->series;
    uint32_t number = ga_map_get(&inquiry->numbers, key);
    if (number >= inquiry->all.count)
        return (struct evidence){0};
    struct evidence evidence = inquiry->all.items[number];
    if (!series->pruned && evidence.first.tree > series->first_compared)
        evidence.first = (struct reading){0};
    if (!series->pruned && evidence.last.tree + 1 < series->count)
        evidence.last = (struct reading){0};
    return evidence;
}

static bool has_contents_as_owners(const struct inquiry *inquiry, const ga_chain_tree *tree,
                                   const struct ga_chain_node *node) {
    struct evidence here = evidence_of(inquiry, key_in_place(tree, node));
    bool grew = here.last.bytes >= here.first.bytes;
    struct reading larger = grew ? here.last : here.first;
    struct reading smaller = grew ? here.first : here.last;
    if (larger.bytes - smaller.bytes < inquiry->series->least_change)
        return here.most_owners > GA_FEW_OWNERS;
    if (larger.owners <= smaller.owners)
        return false;
    /* Owners may only have moved, or had nothing in this field before. */
    const struct ga_chain_node *parent = &tree->items[node->parent];
    struct evidence anywhere = evidence_of(inquiry, key_of_type(parent));
    if (!inquiry->series->pruned && anywhere.first.owners == anywhere.last.owners)
        return false;
    /* A stack is no field to change: below its few objects, the fields say more. */
    if (here.most_owners <= GA_FEW_OWNERS && parent->flags & GA_NODE_ON_STACK)
        return false;
    double share = (double)(larger.owners - smaller.owners) / (double)larger.owners;
    return 2 * share * (double)larger.bytes >= (double)(larger.bytes - smaller.bytes);
}

bool ga_starts_find(const struct ga_tree_series *series) {
    struct inquiry inquiry = {.series = series};
    bool ok = true;
    for (size_t i = 0; ok && i < series->count; i++)
        ok = read_tree(&inquiry, i);
    for (size_t i = 0; ok && i < series->count; i++) {
        ga_chain_tree *tree = series->trees[i];
        for (uint32_t index = 0; index < tree->count; index++) {
            struct ga_chain_node *node = &tree->items[index];
            bool inherits = is_in_question(tree, index)
                                ? has_contents_as_owners(&inquiry, tree, node)
                                : !ga_chain_tree_begins_holder(tree, index);
            node->start = inherits ? tree->items[node->parent].start : index;
            uint64_t above = node->parent == GA_NONE ? 0 : tree->items[node->parent].place;
            node->place = inherits ? above : mix(above, node->holder);
        }
    }
    ga_map_free(&inquiry.numbers);
    ga_array_free(&inquiry.all);
    return ok;
}

/* Numbers each node by its path from its holder down. NULL when memory runs out. */
static uint32_t *number_paths(const ga_chain_tree *tree, struct ga_map *numbers) {
    uint32_t *paths = calloc(tree->count + 1, sizeof *paths);
    for (uint32_t i = 0; paths != NULL && i < tree->count; i++) {
        const struct ga_chain_node *node = &tree->items[i];
        uint64_t above = node->start == i ? mix(0, node->holder) : ga_map_hash(paths[node->parent]);
        paths[i] =
            ga_map_number(numbers, mix(mix(mix(above, node->field), node->type), node->method));
        if (paths[i] == GA_NONE) {
            free(paths);
            return NULL;
        }
    }
    return paths;
}

struct ga_gain *ga_starts_gains(const ga_chain_tree *before, const ga_chain_tree *after) {
    struct ga_map numbers = {0};
    uint32_t *earlier = number_paths(before, &numbers);
    uint32_t *later = number_paths(after, &numbers);
    struct ga_gain *by_path = calloc(numbers.count + 1, sizeof *by_path);
    struct ga_gain *gains =
        earlier && later && by_path ? calloc(after->count + 1, sizeof *gains) : NULL;
    for (size_t i = 0; gains != NULL && i < before->count + after->count; i++) {
        bool is_after = i >= before->count;
        const struct ga_chain_node *node =
            is_after ? &after->items[i - before->count] : &before->items[i];
        struct ga_gain *sum = &by_path[is_after ? later[i - before->count] : earlier[i]];
        sum->bytes = (int64_t)((uint64_t)sum->bytes + (is_after ? node->bytes : -node->bytes));
        sum->objects =
            (int64_t)((uint64_t)sum->objects + (is_after ? node->objects : -node->objects));
    }
    for (size_t i = 0; gains != NULL && i < after->count; i++)
        gains[i] = by_path[later[i]];
    free(by_path);
    free(earlier);
    free(later);
    ga_map_free(&numbers);
    return gains;
}

uint32_t ga_starts_growing_step(const ga_chain_tree *tree, const struct ga_gain *gains,
                                uint32_t index) {
    uint32_t growing = index;
    for (uint32_t start = tree->items[index].start; index != start;) {
        index = tree->items[index].parent;
        /* A collection that is new has a few parts, which are not what multiplies. */
        int64_t least = gains[growing].objects > GA_FEW_OWNERS ? GA_FEW_OWNERS : 0;
        if (gains[index].objects > least && gains[index].objects >= gains[growing].objects / 1000)
            growing = index;
    }
    return growing;
}

const char *ga_starts_telling_type(const ga_chain_tree *tree, uint32_t index) {
    for (uint32_t above = index;; above = tree->items[above].parent) {
        if (tree->items[above].flags & GA_NODE_USERS_TYPE)
            return tree->items[above].type;
        if (above == tree->items[index].start)
            return tree->items[index].type;
    }
}
