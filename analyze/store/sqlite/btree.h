/* Builds one SQLite b-tree of integers from rows that come in key order, keeping one page for each
 * level in memory. Failures are remembered by `pages`. */
#ifndef GA_STORE_SQLITE_BTREE_H
#define GA_STORE_SQLITE_BTREE_H

#include "store/sqlite/pager.h"
#include "store/sqlite/record.h"

/* So few that a row's size and that of its header are one byte each, and no row overflows. */
#define GA_BTREE_MOST_COLUMNS 14

/* Every full page has over 30 children, so this many levels outgrow the largest file. */
#define GA_BTREE_MOST_LEVELS 8

#define GA_BTREE_LEAF_HEADER 8
#define GA_BTREE_POINTER_SIZE 2

enum ga_btree_kind {
    GA_BTREE_TABLE, /* keyed by rowid */
    GA_BTREE_INDEX, /* keyed by its columns: an index, or a table WITHOUT ROWID */
};

/* A child, a size, a rowid, a header, the values, and room for the encoder to write ahead. */
#define GA_BTREE_CELL_ROOM (4 + 1 + 8 + 1 + 9 * GA_BTREE_MOST_COLUMNS + 8)

/* Cells are encoded in place, one after the other, and move to the page's end when it is full. */
struct ga_btree_page {
    uint32_t cell_count;
    uint32_t used;
    uint16_t starts[GA_DUMP_PAGE_SIZE / 4]; /* a cell and its pointer take more than 4 bytes */
    uint8_t cells[GA_DUMP_PAGE_SIZE + GA_BTREE_CELL_ROOM];
};

struct ga_btree {
    struct ga_pager *pages;
    enum ga_btree_kind kind;
    uint32_t root;
    uint32_t height;
    uint64_t last_rowid;
    struct ga_btree_page levels[GA_BTREE_MOST_LEVELS]; /* from the leaf up */
};

/* `root` is the page of the empty tree that libsqlite3 made. */
void ga_btree_begin(struct ga_btree *tree, struct ga_pager *pages, enum ga_btree_kind kind,
                    uint32_t root);

/* These two take in the cell that has been encoded after the leaf's last. */
void ga_btree_add_to_full_leaf(struct ga_btree *tree, uint32_t size);

GA_ALWAYS_INLINE void ga_btree_add_cell(struct ga_btree *tree, uint32_t size) {
    struct ga_btree_page *leaf = tree->levels;
    if (GA_BTREE_LEAF_HEADER + GA_BTREE_POINTER_SIZE * (leaf->cell_count + 1) + leaf->used + size >
        GA_DUMP_PAGE_SIZE) {
        ga_btree_add_to_full_leaf(tree, size);
        return;
    }
    leaf->starts[leaf->cell_count++] = (uint16_t)leaf->used;
    leaf->used += size;
}

/* Values are stored as int64_t, and GA_UNKNOWN as NULL. A column that is the rowid is given as
 * NULL. Columns that are left off at the end read as their defaults. Rowids are below 2^56. */
GA_ALWAYS_INLINE void ga_btree_add_row(struct ga_btree *tree, uint64_t rowid,
                                       const uint64_t *values, size_t count) {
    uint8_t *cell = tree->levels->cells + tree->levels->used;
    uint8_t *record = ga_record_put_varint(cell + 1, rowid);
    uint8_t *end = ga_record_put(record, values, count);
    cell[0] = (uint8_t)(end - record);
    ga_btree_add_cell(tree, (uint32_t)(end - cell));
    tree->last_rowid = rowid;
}

/* The values are the key's columns, then the rowid or the other columns of the primary key; for a
 * table WITHOUT ROWID, the primary key and then the rest. */
GA_ALWAYS_INLINE void ga_btree_add_entry(struct ga_btree *tree, const uint64_t *values,
                                         size_t count) {
    uint8_t *cell = tree->levels->cells + tree->levels->used;
    uint8_t *end = ga_record_put(cell + 1, values, count);
    cell[0] = (uint8_t)(end - cell - 1);
    ga_btree_add_cell(tree, (uint32_t)(end - cell));
}

void ga_btree_finish(struct ga_btree *tree);

#endif
