#include "dump/chain_tree.h"

#include "dump/rows.h"
#include "spool/facts.h"

bool ga_chain_tree_read(const struct ga_dump *dump, struct ga_names *names, ga_chain_tree *tree,
                        struct ga_error *error) {
    struct ga_map index_by_id = {0};
    struct ga_rows rows = ga_rows_open(
        dump, names,
        "SELECT g.id, g.parent_id, g.internal, coalesce(g.root, t.name), g.field, g.holder,"
        " g.objects, g.bytes FROM chain_groups g LEFT JOIN types t ON t.id = g.type_id"
        " ORDER BY g.id");
    while (ga_rows_next(&rows)) {
        struct ga_chain_node node = {.id = ga_rows_number(&rows)};
        uint64_t parent_id = ga_rows_number(&rows);
        node.parent = parent_id == GA_UNKNOWN ? GA_NONE : ga_map_get(&index_by_id, parent_id);
        node.internal = ga_rows_count(&rows) != 0;
        node.type = ga_rows_name(&rows);
        node.field = ga_rows_text(&rows);
        node.holder = ga_rows_name(&rows);
        node.objects = ga_rows_count(&rows);
        node.bytes = ga_rows_count(&rows);
        if (parent_id != GA_UNKNOWN && node.parent == GA_NONE)
            ga_rows_reject(&rows, "a chain does not end at a root");
        ga_rows_keep(&rows, ga_map_put(&index_by_id, node.id, (uint32_t)tree->count) &&
                                ga_array_push(tree, node));
    }
    ga_map_free(&index_by_id);
    return ga_rows_close(&rows, error);
}
