#include "support/census_builder.h"

#include "support/test.h"

#define CGROUP_LIMIT 1000000000

static uint64_t add_holder(ga_chain_tree *tree, const struct ga_built_holder *holder,
                           size_t number) {
    uint64_t bytes = holder->first + number * holder->step;
    bytes = holder->most > 0 && bytes > holder->most ? holder->most : bytes;
    uint32_t index = (uint32_t)tree->count;
    struct ga_chain_node root = {.parent = GA_NONE,
                                 .flags = GA_NODE_USERS_HOLDER,
                                 .type = holder->name,
                                 .holder = holder->name,
                                 .start = index};
    struct ga_chain_node rows = {.parent = index,
                                 .flags = GA_NODE_USERS_HOLDER | GA_NODE_USERS_TYPE,
                                 .type = "Shop.Row",
                                 .holder = holder->name,
                                 .objects = bytes / 1000,
                                 .bytes = bytes,
                                 .start = index};
    if (holder->owner != NULL) {
        root.type = root.holder = holder->owner;
        rows.field = "_rows";
        rows.owners = 1;
    }
    require(ga_array_push(tree, root) && ga_array_push(tree, rows));
    return bytes;
}

void ga_build_censuses(struct ga_census_list *list, size_t count,
                       const struct ga_built_holder *holders) {
    for (size_t number = list->censuses.count; count > 0; number++, count--) {
        ga_chain_tree tree = {0};
        uint64_t bytes = 0;
        for (const struct ga_built_holder *holder = holders; holder->name != NULL; holder++)
            bytes += add_holder(&tree, holder, number);
        struct ga_census_figures figures = {
            .collection = 10 * (number + 1),
            .time_us = 60000000 * (number + 1),
            .heap_bytes = bytes,
            .rss_bytes = bytes,
            .pause_us = 1000,
            .usage = {CGROUP_LIMIT * (number + 1), CGROUP_LIMIT, CGROUP_LIMIT - bytes, GA_UNKNOWN}};
        require(ga_census_add(list, figures, &tree, &(ga_account_list){0}));
        ga_array_free(&tree);
    }
}
