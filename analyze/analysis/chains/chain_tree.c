#include "analysis/chains/chain_tree.h"

#include "graph/heap.h"

const char **ga_chain_node_text(struct ga_chain_node *node, size_t number) {
#define AT(member) offsetof(struct ga_chain_node, member)
    static const size_t offsets[GA_NODE_TEXT_COUNT] = {
        AT(type),   AT(holder),   AT(field),   AT(folded_field), AT(repeat_field),
        AT(method), AT(headline), AT(pattern), AT(advice)};
    return (const char **)((char *)node + offsets[number]);
}

/* A parent weighs no less than its child, and is the earlier of the two, so it stays ahead. */
static int compare_weights(const void *left, const void *right, void *context) {
    const uint64_t *weights = context;
    uint32_t a = *(const uint32_t *)left;
    uint32_t b = *(const uint32_t *)right;
    return weights[a] != weights[b] ? GA_ORDER(weights[b], weights[a]) : GA_ORDER(a, b);
}

bool *ga_chain_tree_heavy_nodes(const ga_chain_tree *tree, size_t most, uint64_t least_bytes) {
    uint64_t *weights = calloc(tree->count + 1, sizeof *weights);
    uint32_t *ranking = calloc(tree->count + 1, sizeof *ranking);
    bool *heavy = weights && ranking ? calloc(tree->count + 1, sizeof *heavy) : NULL;
    size_t count = 0;
    for (uint32_t i = (uint32_t)tree->count; heavy != NULL && i-- > 0;) {
        const struct ga_chain_node *node = &tree->items[i];
        weights[i] = ga_profile_sum(weights[i], ga_chain_node_weight(node));
        if (node->parent != GA_NONE)
            weights[node->parent] = ga_profile_sum(weights[node->parent], weights[i]);
        if (weights[i] >= least_bytes)
            ranking[count++] = i;
    }
    if (count > most)
        qsort_r(ranking, count, sizeof *ranking, compare_weights, weights);
    for (size_t i = 0; i < count && i < most; i++)
        heavy[ranking[i]] = true;
    free(weights);
    free(ranking);
    return heavy;
}

static void reverse(ga_chain *chain) {
    for (size_t i = 0; i < chain->count / 2; i++) {
        struct ga_step step = chain->items[i];
        chain->items[i] = chain->items[chain->count - 1 - i];
        chain->items[chain->count - 1 - i] = step;
    }
}

bool ga_chain_tree_chain(const ga_chain_tree *tree, uint32_t index, uint32_t growing,
                         ga_chain *chain) {
    const struct ga_chain_node *start = &tree->items[tree->items[index].start];
    const struct ga_chain_node *below = &(struct ga_chain_node){0};
    bool ok = true;
    for (uint32_t below_index = GA_NONE; ok && index != GA_NONE; index = below->parent) {
        const struct ga_chain_node *node = &tree->items[index];
        struct ga_step step = {.type = node->type,
                               .field = below->field,
                               .folded_field = below->folded_field,
                               .method = node->method,
                               .gen_before = GA_GEN_UNKNOWN,
                               .gen = GA_GEN_UNKNOWN,
                               .repeat = 1,
                               .flags = node->flags & GA_NODE_INTERNAL ? GA_STEP_INTERNAL : 0};
        if (node->parent == GA_NONE)
            step.flags = GA_STEP_ROOT;
        struct ga_step link = step;
        if (ga_chain_node_has_field_as_holder(start) ? below == start : node->parent == GA_NONE)
            step.flags |= GA_STEP_HOLDER;
        if (growing != GA_NONE && below_index == growing)
            step.flags |= GA_STEP_GROWS;
        ok = ga_array_push(chain, step);
        if (node->repeat_field != NULL && node->repeat > 0) {
            link.field = node->repeat_field;
            link.folded_field = NULL;
            link.repeat = node->repeat;
            ok = ok && ga_array_push(chain, link);
        }
        below = node;
        below_index = index;
    }
    reverse(chain);
    return ok;
}
