#include "analysis/summaries/census.h"

#include "analysis/holders/headlines.h"
#include "analysis/holders/starts.h"
#include "analysis/memory/accounting.h"

#define LEAST_BRANCH_BYTES 32000
#define MOST_HOLDERS_OF_AN_ITEM 3

static bool adopt_name(struct ga_names *names, const char **name) {
    return *name == NULL || (*name = ga_names_add(names, *name)) != NULL;
}

static bool adopt_names(struct ga_names *names, struct ga_chain_node *node) {
    bool ok = true;
    for (size_t i = 0; i < GA_NODE_TEXT_COUNT; i++)
        ok = ok && adopt_name(names, ga_chain_node_text(node, i));
    return ok;
}

/* A light branch counts towards the node above it only as far as it is that node's contents. Else
 * a holder would seem to grow whenever a larger one pushed its neighbours out of the tree. */
static bool prune(const ga_chain_tree *whole, struct ga_names *names, ga_chain_tree *kept) {
    bool *heavy = ga_chain_tree_heavy_nodes(whole, GA_CENSUS_MOST_NODES, LEAST_BRANCH_BYTES);
    uint32_t *place = calloc(whole->count + 1, sizeof *place);
    bool ok = heavy != NULL && place != NULL;
    for (uint32_t i = 0; ok && i < whole->count; i++) {
        struct ga_chain_node node = whole->items[i];
        if (heavy[i]) {
            node.parent = node.parent == GA_NONE ? GA_NONE : place[node.parent];
            node.start = place[i] = (uint32_t)kept->count;
            ok = adopt_names(names, &node) && ga_array_push(kept, node);
            continue;
        }
        place[i] = ga_starts_is_contents(whole, i) ? place[node.parent] : GA_NONE;
        if (place[i] < kept->count) {
            struct ga_chain_node *above = &kept->items[place[i]];
            above->objects += node.objects;
            above->bytes += node.bytes;
            above->promoted_bytes += node.promoted_bytes;
        }
    }
    free(heavy);
    free(place);
    return ok;
}

bool ga_census_add(struct ga_census_list *list, struct ga_census_figures figures,
                   const ga_chain_tree *tree, const ga_account_list *accounts) {
    struct ga_census census = {.figures = figures};
    census.figures.taken = ga_census_taken(list) + 1;
    bool ok = true;
    for (size_t i = 0; ok && i < accounts->count; i++)
        ok = ga_array_push(&census.accounts, accounts->items[i]) &&
             adopt_name(&list->names, &census.accounts.items[i].name);
    census.figures.live_objects = census.figures.live_bytes = 0;
    for (const struct ga_chain_node *node = tree->items; node < tree->items + tree->count; node++) {
        census.figures.live_objects += node->flags & GA_NODE_GARBAGE ? 0 : node->objects;
        census.figures.live_bytes += node->bytes;
    }
    if (!ok || !prune(tree, &list->names, &census.tree) ||
        !ga_array_push(&list->censuses, census)) {
        ga_census_free(&census);
        return false;
    }
    struct ga_census *all = list->censuses.items;
    for (size_t i = list->censuses.count - 1; i > 0 && all[i - 1].figures.time_us > figures.time_us;
         i--) {
        all[i] = all[i - 1];
        all[i - 1] = census;
    }
    all[list->censuses.count - 1].figures.taken = census.figures.taken;
    return true;
}

static struct ga_census_figures figures_of(const struct ga_heap *heap) {
    struct ga_collection own = ga_collection_unknown();
    own.time_us = 0;
    for (size_t i = 0; i < heap->collections.count; i++) {
        if (heap->collections.items[i].number == heap->capture.collection)
            own = heap->collections.items[i];
    }
    return (struct ga_census_figures){.collection = heap->capture.collection,
                                      .time_us = own.time_us,
                                      .heap_bytes = own.heap_bytes,
                                      .rss_bytes = own.rss_bytes,
                                      .pause_us = own.pause_us,
                                      .promoted_bytes = heap->capture.promoted_bytes,
                                      .usage = heap->capture.usage};
}

static bool describe_process(const struct ga_heap *heap, struct ga_census_list *list) {
    list->pid = heap->capture.pid;
    list->command = heap->capture.command;
    list->runtime = heap->capture.runtime;
    list->warnings.count = 0;
    bool ok = adopt_name(&list->names, &list->command) && adopt_name(&list->names, &list->runtime);
    for (size_t i = 0; ok && i < heap->warnings.count; i++) {
        const char *text = heap->warnings.items[i].text;
        ok = adopt_name(&list->names, &text) && ga_array_push(&list->warnings, text);
    }
    return ok;
}

bool ga_census_take(struct ga_heap *heap, struct ga_census_list *list) {
    struct ga_names names = {0};
    struct ga_analysis_context context = {.heap = heap, .names = &names};
    ga_accounting_prepare(&context);
    struct ga_holders holders = {0};
    struct ga_holder_paths holder_paths = {0};
    struct ga_groups groups = {0};
    bool ok = ga_traits_compute(heap, &context.traits) && ga_holders_init(&context, &holders) &&
              ga_holder_paths_init(&holders, &holder_paths) &&
              ga_groups_compute(&holder_paths, &groups) &&
              ga_headlines_add(&holder_paths, &groups) && !holders.failed &&
              ga_accounting_finish(&context, &groups, MOST_HOLDERS_OF_AN_ITEM) &&
              ga_census_add(list, figures_of(heap), &groups.tree, &heap->accounts) &&
              describe_process(heap, list);
    ga_groups_free(&groups);
    ga_holder_paths_free(&holder_paths);
    ga_holders_free(&holders);
    ga_traits_free(&context.traits);
    ga_array_free(&heap->accounts);
    ga_names_free(&names);
    return ok;
}

void ga_census_free(struct ga_census *census) {
    ga_array_free(&census->tree);
    ga_array_free(&census->accounts);
}

void ga_census_thin(struct ga_census_list *list, size_t most) {
    struct ga_census *all = list->censuses.items;
    for (size_t count; (count = list->censuses.count) > most && count > 2; list->censuses.count--) {
        double now = (double)all[count - 1].figures.time_us;
        size_t dropped = 1;
        double narrowest = 0;
        for (size_t i = 1; i + 1 < count; i++) {
            double before = (double)all[i - 1].figures.time_us;
            /* Measured against its age, and a little against the process's, so that the latest
             * ones cannot crowd out all that went before. */
            double gap =
                ((double)all[i + 1].figures.time_us - before) / (now - before + now / 50 + 1);
            if (i == 1 || gap < narrowest) {
                narrowest = gap;
                dropped = i;
            }
        }
        ga_census_free(&all[dropped]);
        memmove(&all[dropped], &all[dropped + 1], (count - dropped - 1) * sizeof *all);
    }
}

void ga_census_list_free(struct ga_census_list *list) {
    for (size_t i = 0; i < list->censuses.count; i++)
        ga_census_free(&list->censuses.items[i]);
    ga_array_free(&list->censuses);
    ga_array_free(&list->warnings);
    ga_line_table_free(&list->lines);
    ga_names_free(&list->names);
    *list = (struct ga_census_list){0};
}
