#include "query/objects/chain_tree.h"

#include "analysis/holders/starts.h"

#include <stdio.h>

struct group_row {
    struct ga_chain_node node;
    uint64_t parent_id;
    bool is_blamed; /* the first finding names its holder */
};

static struct ga_rows open_rows(const struct ga_dump *dump, struct ga_names *names, bool by_id) {
    bool is_current = ga_dump_has_column(dump, "chain_groups", "owners");
    char sql[1024];
    snprintf(sql, sizeof sql,
             "SELECT g.id, g.parent_id, coalesce(g.root, t.name), g.holder, g.field,"
             " g.folded_field, g.repeat_field, %s, g.repeat, g.objects, g.bytes,"
             " %s AND EXISTS(SELECT 1 FROM findings f WHERE f.id = 1 AND f.kind != 'stack'"
             "  AND instr(f.holders, json_quote(%s)))"
             " FROM chain_groups g LEFT JOIN types t ON t.id = g.type_id %s",
             is_current ? "g.method, g.headline, g.pattern, g.advice, g.flags, g.owners,"
                          " g.spare_bytes, g.promoted_bytes"
                        : "NULL, NULL, NULL, NULL, g.internal + 8 * (g.holder GLOB 'stack*'),"
                          " (SELECT objects FROM chain_groups p WHERE p.id = g.parent_id), 0, 0",
             by_id ? "1" : "0", is_current ? "coalesce(g.headline, g.holder)" : "g.holder",
             by_id ? "WHERE g.id = ?" : "ORDER BY g.id");
    return ga_rows_open(dump, names, sql);
}

static struct group_row read_row(struct ga_rows *rows) {
    struct group_row row = {.node.id = ga_rows_number(rows)};
    struct ga_chain_node *node = &row.node;
    row.parent_id = ga_rows_number(rows);
    for (size_t i = 0; i < GA_NODE_TEXT_COUNT; i++)
        *ga_chain_node_text(node, i) =
            i < GA_NODE_REQUIRED_TEXTS ? ga_rows_name(rows) : ga_rows_text(rows);
    node->flags = (uint32_t)ga_rows_count(rows);
    node->owners = ga_rows_count(rows);
    node->spare_bytes = ga_rows_count(rows);
    node->promoted_bytes = ga_rows_count(rows);
    node->repeat = (uint32_t)ga_rows_count(rows);
    node->objects = ga_rows_count(rows);
    node->bytes = ga_rows_count(rows);
    row.is_blamed = ga_rows_count(rows) != 0;
    if (row.parent_id != GA_UNKNOWN && row.parent_id >= node->id)
        ga_rows_reject(rows, "a chain does not end at a root");
    return row;
}

static void add_row(struct ga_chain_reader *reader, struct group_row row) {
    ga_chain_tree *tree = &reader->tree;
    uint32_t index = row.node.start = (uint32_t)tree->count;
    row.node.parent =
        row.parent_id == GA_UNKNOWN ? GA_NONE : ga_map_get(&reader->index_by_id, row.parent_id);
    if (row.parent_id != GA_UNKNOWN && row.node.parent == GA_NONE)
        ga_rows_reject(&reader->rows, "a chain does not end at a root");
    if (row.node.parent == GA_NONE)
        row.node.owners = 0;
    if (ga_rows_keep(&reader->rows, ga_map_put(&reader->index_by_id, row.node.id, index) &&
                                        ga_array_push(tree, row.node)) &&
        ga_starts_is_contents(tree, index) &&
        !(row.is_blamed && ga_chain_tree_begins_holder(tree, index)))
        tree->items[index].start = tree->items[row.node.parent].start;
}

bool ga_chain_tree_read(const struct ga_dump *dump, struct ga_names *names, ga_chain_tree *tree,
                        struct ga_error *error) {
    struct ga_chain_reader reader = {.rows = open_rows(dump, names, false)};
    while (ga_rows_next(&reader.rows))
        add_row(&reader, read_row(&reader.rows));
    *tree = reader.tree;
    reader.tree = (ga_chain_tree){0};
    return ga_chain_reader_close(&reader, error);
}

void ga_chain_reader_open(struct ga_chain_reader *reader, const struct ga_dump *dump,
                          struct ga_names *names) {
    *reader = (struct ga_chain_reader){.rows = open_rows(dump, names, true)};
}

uint32_t ga_chain_reader_find(struct ga_chain_reader *reader, uint64_t id) {
    struct ga_rows *rows = &reader->rows;
    GA_ARRAY(struct group_row) unread = {0};
    for (uint64_t next = id; !rows->failed && next != GA_UNKNOWN &&
                             ga_map_get(&reader->index_by_id, next) == GA_NONE;) {
        if (!ga_rows_find(rows, next)) {
            ga_rows_reject(rows, "a step of a chain is missing");
            break;
        }
        struct group_row row = read_row(rows);
        ga_rows_keep(rows, ga_array_push(&unread, row));
        next = row.parent_id;
    }
    while (!rows->failed && unread.count > 0)
        add_row(reader, unread.items[--unread.count]);
    ga_array_free(&unread);
    return rows->failed ? GA_NONE : ga_map_get(&reader->index_by_id, id);
}

bool ga_chain_reader_close(struct ga_chain_reader *reader, struct ga_error *error) {
    ga_array_free(&reader->tree);
    ga_map_free(&reader->index_by_id);
    return ga_rows_close(&reader->rows, error);
}
