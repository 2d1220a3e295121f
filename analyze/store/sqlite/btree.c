#include "store/sqlite/btree.h"

#include <endian.h>
#include <string.h>

#define INTERIOR_HEADER 12
#define CHILD_SIZE 4

static void put16(uint8_t *at, uint16_t value) {
    value = htobe16(value);
    memcpy(at, &value, sizeof value);
}

static void put32(uint8_t *at, uint32_t value) {
    value = htobe32(value);
    memcpy(at, &value, sizeof value);
}

static uint32_t get32(const uint8_t *at) {
    uint32_t value;
    memcpy(&value, at, sizeof value);
    return be32toh(value);
}

static uint32_t header_size(uint32_t level) {
    return level == 0 ? GA_BTREE_LEAF_HEADER : INTERIOR_HEADER;
}

static void clear_page(struct ga_btree_page *page) {
    page->cell_count = 0;
    page->used = 0;
}

static uint8_t *next_cell(struct ga_btree_page *page) {
    return page->cells + page->used;
}

static bool has_room(const struct ga_btree_page *page, uint32_t level, uint32_t size) {
    return header_size(level) + GA_BTREE_POINTER_SIZE * (page->cell_count + 1) + page->used +
               size <=
           GA_DUMP_PAGE_SIZE;
}

static void keep_cell(struct ga_btree_page *page, uint32_t size) {
    page->starts[page->cell_count++] = page->used;
    page->used += size;
}

static void lay_out(const struct ga_btree *tree, uint32_t level, uint32_t last_child,
                    uint8_t *bytes) {
    static const uint8_t page_types[2][2] = {
        [GA_BTREE_TABLE] = {0x0D, 0x05}, [GA_BTREE_INDEX] = {0x0A, 0x02}};
    const struct ga_btree_page *page = &tree->levels[level];
    uint32_t content = GA_DUMP_PAGE_SIZE - page->used;
    memset(bytes, 0, content);
    memcpy(bytes + content, page->cells, page->used);
    bytes[0] = page_types[tree->kind][level > 0];
    put16(bytes + 3, page->cell_count);
    put16(bytes + 5, content);
    if (level > 0)
        put32(bytes + GA_BTREE_LEAF_HEADER, last_child);
    uint8_t *pointers = bytes + header_size(level);
    for (size_t i = 0; i < page->cell_count; i++)
        put16(pointers + GA_BTREE_POINTER_SIZE * i, content + page->starts[i]);
}

static uint32_t write_page(struct ga_btree *tree, uint32_t level, uint32_t last_child) {
    uint32_t number;
    uint8_t *bytes = ga_pager_append(tree->pages, &number);
    if (bytes != NULL)
        lay_out(tree, level, last_child, bytes);
    return number;
}

/* Writes out a full page, and makes the cell that points to it from the level above, whose size it
 * returns. Except on a table's leaf, that cell's key is moved out of the page. Moving its last key
 * up, and not the one that did not fit, means that no page is left empty when the rows end. */
static uint32_t retire_page(struct ga_btree *tree, uint32_t level, uint8_t *divider) {
    struct ga_btree_page *page = &tree->levels[level];
    uint32_t last_child = 0;
    uint32_t key_size = 0;
    if (level == 0 && tree->kind == GA_BTREE_TABLE) {
        key_size =
            ga_record_put_varint(divider + CHILD_SIZE, tree->last_rowid) - divider - CHILD_SIZE;
    } else {
        const uint8_t *end = next_cell(page);
        page->used = page->starts[--page->cell_count];
        const uint8_t *key = next_cell(page);
        if (level > 0) {
            last_child = get32(key);
            key += CHILD_SIZE;
        }
        key_size = end - key;
        memcpy(divider + CHILD_SIZE, key, key_size);
    }
    put32(divider, write_page(tree, level, last_child));
    clear_page(page);
    return CHILD_SIZE + key_size;
}

void ga_btree_add_to_full_leaf(struct ga_btree *tree, uint32_t size) {
    struct ga_btree_page *page = tree->levels;
    for (uint32_t level = 0; !has_room(page, level, size); level++, page++) {
        if (level + 1 == tree->height)
            clear_page(&tree->levels[tree->height++]);
        const uint8_t *cell = next_cell(page);
        uint32_t divider_size = retire_page(tree, level, next_cell(page + 1));
        memcpy(next_cell(page), cell, size);
        keep_cell(page, size);
        size = divider_size;
    }
    keep_cell(page, size);
}

void ga_btree_begin(struct ga_btree *tree, struct ga_pager *pages, enum ga_btree_kind kind,
                    uint32_t root) {
    tree->pages = pages;
    tree->kind = kind;
    tree->root = root;
    tree->height = 1;
    tree->last_rowid = 0;
    clear_page(&tree->levels[0]);
}

void ga_btree_finish(struct ga_btree *tree) {
    uint32_t last_child = 0;
    for (uint32_t level = 0; level + 1 < tree->height; level++)
        last_child = write_page(tree, level, last_child);
    uint8_t root[GA_DUMP_PAGE_SIZE];
    lay_out(tree, tree->height - 1, last_child, root);
    ga_pager_replace(tree->pages, tree->root, root);
}
