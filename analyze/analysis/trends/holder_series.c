#include "analysis/trends/holder_series.h"

#include "analysis/holders/starts.h"
#include "analysis/trends/growth.h"
#include <string.h>

/* Start-up fills tables that then stand still, so it is no evidence of where growth starts. */
#define START_UP_SHARE 0.4

static bool find_starts(struct ga_census_list *list) {
    size_t count = list->censuses.count;
    ga_chain_tree **trees = calloc(count + 1, sizeof(ga_chain_tree *));
    struct ga_tree_series series = {
        .trees = trees, .count = count, .least_change = GA_GROWTH_LEAST_BYTES / 2, .pruned = true};
    for (size_t i = 0; trees != NULL && i < count; i++) {
        trees[i] = &list->censuses.items[i].tree;
        if (i + GA_GROWTH_WINDOWS <= count &&
            (double)ga_census_time(list, i) <=
                START_UP_SHARE * (double)ga_census_time(list, count - 1))
            series.first_compared = i;
    }
    bool ok = trees != NULL && ga_starts_find(&series);
    free(trees);
    return ok;
}

static void add_holding(struct ga_holding *sum, struct ga_holding more, int sign) {
    sum->objects += (uint64_t)sign * more.objects;
    sum->bytes += (uint64_t)sign * more.bytes;
    sum->spare_bytes += (uint64_t)sign * more.spare_bytes;
    sum->promoted_bytes += (uint64_t)sign * more.promoted_bytes;
}

static struct ga_holder_place *find_place(const struct ga_holder_series *series, uint64_t place) {
    for (size_t i = 0; i < series->places.count; i++) {
        if (series->places.items[i].place == place)
            return &series->places.items[i];
    }
    return NULL;
}

static bool add_place(struct ga_holder_series *series, uint64_t place, size_t censuses) {
    struct ga_holder_place fresh = {place, calloc(censuses, sizeof *fresh.holdings), false};
    if (fresh.holdings != NULL && ga_array_push(&series->places, fresh))
        return true;
    free(fresh.holdings);
    return false;
}

static void free_places(struct ga_holder_series *series) {
    for (size_t i = 0; i < series->places.count; i++)
        free(series->places.items[i].holdings);
    ga_array_free(&series->places);
}

static bool add_node(ga_holder_series_list *all, struct ga_map *numbers,
                     const struct ga_census_list *list, size_t census, uint32_t index) {
    const ga_chain_tree *tree = &list->censuses.items[census].tree;
    const struct ga_chain_node *node = &tree->items[index];
    struct ga_holder_series fresh = {.holder = tree->items[node->start].holder,
                                     .is_garbage = node->flags & GA_NODE_GARBAGE};
    uint32_t number = ga_map_number(numbers, (uintptr_t)fresh.holder * 2 + fresh.is_garbage);
    if (number == all->count) {
        fresh.holdings = calloc(list->censuses.count, sizeof *fresh.holdings);
        if (fresh.holdings == NULL || !ga_array_push(all, fresh))
            free(fresh.holdings);
    }
    if (number >= all->count)
        return false;
    struct ga_holder_series *series = &all->items[number];
    struct ga_holding holding = {node->objects, node->bytes, node->spare_bytes,
                                 node->promoted_bytes};
    add_holding(&series->holdings[census], holding, 1);
    if (census + 1 == list->censuses.count && find_place(series, node->place) == NULL &&
        !add_place(series, node->place, list->censuses.count))
        return false;
    struct ga_holder_place *place = find_place(series, node->place);
    if (place != NULL)
        add_holding(&place->holdings[census], holding, 1);
    return true;
}

bool ga_holder_series_make(struct ga_census_list *list, ga_holder_series_list *series) {
    struct ga_map numbers = {0};
    bool ok = find_starts(list);
    for (size_t census = list->censuses.count; census-- > 0;) {
        const ga_chain_tree *tree = &list->censuses.items[census].tree;
        for (uint32_t i = 0; ok && i < tree->count; i++)
            ok = ga_chain_node_weight(&tree->items[i]) == 0 ||
                 add_node(series, &numbers, list, census, i);
        for (size_t i = 0; i < series->count; i++) {
            if (series->items[i].places.count == 1)
                free_places(&series->items[i]);
        }
    }
    ga_map_free(&numbers);
    return ok;
}

bool ga_holder_series_narrow(struct ga_holder_series *series, bool wanted, size_t censuses) {
    for (size_t i = 0; i < series->places.count; i++) {
        struct ga_holder_place *place = &series->places.items[i];
        place->is_left_out &= wanted;
        if (!place->is_left_out)
            continue;
        if (series->narrowed == NULL) {
            series->narrowed = calloc(censuses, sizeof *series->narrowed);
            if (series->narrowed == NULL)
                return false;
            memcpy(series->narrowed, series->holdings, censuses * sizeof *series->narrowed);
        }
        for (size_t census = 0; census < censuses; census++)
            add_holding(&series->narrowed[census], place->holdings[census], -1);
    }
    return true;
}

void ga_holder_series_free(ga_holder_series_list *series) {
    for (size_t i = 0; i < series->count; i++) {
        free(series->items[i].holdings);
        free(series->items[i].narrowed);
        free_places(&series->items[i]);
    }
    ga_array_free(series);
}

bool ga_holder_series_describe(const struct ga_census_list *list,
                               const struct ga_holder_series *series, size_t since, size_t at,
                               struct ga_holder_description *description) {
    const ga_chain_tree *tree = &list->censuses.items[at].tree;
    struct ga_gain *gains =
        since < at ? ga_starts_gains(&list->censuses.items[since].tree, tree) : NULL;
    uint32_t best = GA_NONE;
    int64_t most = 0;
    for (uint32_t i = 0; i < tree->count; i++) {
        const struct ga_chain_node *node = &tree->items[i];
        int64_t weight = gains ? gains[i].bytes : (int64_t)ga_chain_node_weight(node);
        const struct ga_holder_place *place = find_place(series, node->place);
        if (tree->items[node->start].holder == series->holder &&
            (place == NULL || !place->is_left_out) && ga_chain_node_weight(node) > 0 &&
            !(node->flags & GA_NODE_GARBAGE) == !series->is_garbage &&
            (best == GA_NONE || weight > most)) {
            best = i;
            most = weight;
        }
    }
    bool ok = best != GA_NONE && (gains != NULL || since >= at);
    if (ok) {
        description->start = &tree->items[tree->items[best].start];
        description->telling_type = ga_starts_telling_type(tree, best);
        ok = ga_chain_tree_chain(tree, best,
                                 gains ? ga_starts_growing_step(tree, gains, best) : GA_NONE,
                                 &description->chain);
    }
    free(gains);
    return ok;
}
