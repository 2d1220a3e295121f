#include "dump/btree.h"

#include <endian.h>
#include <string.h>

#define LEAF_HEADER 8
#define INTERIOR_HEADER 12
#define CHILD_SIZE 4
#define POINTER_SIZE 2

/* A child, a size, a rowid, a header, the values, and room for the encoder to write ahead. */
#define CELL_ROOM (CHILD_SIZE + 1 + 8 + 1 + 9 * GA_BTREE_MOST_COLUMNS + 8)

struct cell {
    uint32_t size;
    uint8_t bytes[CELL_ROOM];
};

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

static uint32_t put_varint(uint8_t *at, uint64_t value) {
    uint32_t size = (70 - __builtin_clzll(value | 1)) / 7;
    at[size - 1] = value & 0x7F;
    for (uint32_t i = size - 1; i-- > 0;) {
        value >>= 7;
        at[i] = value | 0x80;
    }
    return size;
}

/* Writes a record, and up to 8 bytes of scratch after it. This is most of the cost of a dump, so it
 * has no branch that depends on a value. */
static uint32_t put_record(uint8_t *record, const uint64_t *values, size_t count) {
    enum {
        NULL_FORM = 9
    };
    /* By the bytes that a value needs with its sign bit, then for NULL, 0 and 1. */
    static const uint8_t serial_types[] = {0, 1, 2, 3, 4, 5, 5, 6, 6, 0, 8, 9};
    static const uint8_t sizes[] = {0, 1, 2, 3, 4, 6, 6, 8, 8, 0, 0, 0};
    uint32_t size = count + 1;
    record[0] = size;
    for (size_t i = 0; i < count; i++) {
        uint64_t value = values[i];
        uint64_t form = (71 - __builtin_clzll(value << 1 | 1)) / 8;
        form = value >> 63 ? 8 : form;
        /* GA_UNKNOWN + 1 is 0. */
        form = value + 1 < 3 ? NULL_FORM + (value + 1) : form;
        uint64_t big_endian = htobe64(value << (64 - 8 * sizes[form]) % 64);
        memcpy(record + size, &big_endian, sizeof big_endian);
        record[i + 1] = serial_types[form];
        size += sizes[form];
    }
    return size;
}

static uint32_t header_size(uint32_t level) {
    return level == 0 ? LEAF_HEADER : INTERIOR_HEADER;
}

static void clear_page(struct ga_btree_page *page) {
    page->cell_count = 0;
    page->content = GA_PAGE_SIZE;
}

static bool try_put_cell(struct ga_btree *tree, uint32_t level, const struct cell *cell) {
    struct ga_btree_page *page = &tree->levels[level];
    uint32_t pointer = header_size(level) + POINTER_SIZE * page->cell_count;
    if (pointer + POINTER_SIZE + cell->size > page->content)
        return false;
    page->content -= cell->size;
    page->last_size = cell->size;
    page->cell_count++;
    memcpy(page->bytes + page->content, cell->bytes, cell->size);
    put16(page->bytes + pointer, page->content);
    return true;
}

static const uint8_t *seal_page(struct ga_btree *tree, uint32_t level, uint32_t last_child) {
    static const uint8_t page_types[2][2] = {
        [GA_BTREE_TABLE] = {0x0D, 0x05}, [GA_BTREE_INDEX] = {0x0A, 0x02}};
    struct ga_btree_page *page = &tree->levels[level];
    uint32_t gap = header_size(level) + POINTER_SIZE * page->cell_count;
    memset(page->bytes, 0, LEAF_HEADER);
    memset(page->bytes + gap, 0, page->content - gap);
    page->bytes[0] = page_types[tree->kind][level > 0];
    put16(page->bytes + 3, page->cell_count);
    put16(page->bytes + 5, page->content);
    if (level > 0)
        put32(page->bytes + LEAF_HEADER, last_child);
    return page->bytes;
}

/* Writes out a full page, and makes the cell that points to it from the level above. Except on a
 * table's leaf, that cell's key is moved out of the page. Moving its last key up, and not the one
 * that did not fit, means that no page is left empty when the rows end. */
static void retire_page(struct ga_btree *tree, uint32_t level, struct cell *divider) {
    struct ga_btree_page *page = &tree->levels[level];
    uint32_t last_child = 0;
    if (level == 0 && tree->kind == GA_BTREE_TABLE) {
        divider->size = CHILD_SIZE + put_varint(divider->bytes + CHILD_SIZE, tree->last_rowid);
    } else {
        uint32_t start = level == 0 ? CHILD_SIZE : 0;
        memcpy(divider->bytes + start, page->bytes + page->content, page->last_size);
        divider->size = start + page->last_size;
        if (level > 0)
            last_child = get32(divider->bytes);
        page->content += page->last_size;
        page->cell_count--;
    }
    put32(divider->bytes, ga_pages_append(tree->pages, seal_page(tree, level, last_child)));
    clear_page(page);
}

static void add_cell(struct ga_btree *tree, struct cell *cell) {
    for (uint32_t level = 0; !try_put_cell(tree, level, cell); level++) {
        struct cell divider;
        retire_page(tree, level, &divider);
        try_put_cell(tree, level, cell);
        *cell = divider;
        if (level + 1 == tree->height)
            clear_page(&tree->levels[tree->height++]);
    }
}

void ga_btree_begin(struct ga_btree *tree, struct ga_pages *pages, enum ga_btree_kind kind,
                    uint32_t root) {
    tree->pages = pages;
    tree->kind = kind;
    tree->root = root;
    tree->height = 1;
    tree->last_rowid = 0;
    clear_page(&tree->levels[0]);
}

void ga_btree_add_row(struct ga_btree *tree, uint64_t rowid, const uint64_t *values, size_t count) {
    struct cell cell;
    uint32_t start = 1 + put_varint(cell.bytes + 1, rowid);
    cell.bytes[0] = put_record(cell.bytes + start, values, count);
    cell.size = start + cell.bytes[0];
    add_cell(tree, &cell);
    tree->last_rowid = rowid;
}

void ga_btree_add_entry(struct ga_btree *tree, const uint64_t *values, size_t count) {
    struct cell cell;
    cell.bytes[0] = put_record(cell.bytes + 1, values, count);
    cell.size = 1 + cell.bytes[0];
    add_cell(tree, &cell);
}

void ga_btree_finish(struct ga_btree *tree) {
    uint32_t last_child = 0;
    for (uint32_t level = 0; level + 1 < tree->height; level++)
        last_child = ga_pages_append(tree->pages, seal_page(tree, level, last_child));
    ga_pages_replace(tree->pages, tree->root, seal_page(tree, tree->height - 1, last_child));
}
