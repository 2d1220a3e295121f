#include "input/gcdump/nodes.h"

/* Seven bits a byte, highest first, with a sign. The result wraps as an int of C# does. */
static uint32_t read_number(struct ga_reader *reader) {
    uint32_t byte = (uint32_t)ga_reader_fixed(reader, 1);
    uint32_t value = (byte & 0x3F) - (byte & 0x40);
    for (int length = 1; byte & 0x80 && length < 5; length++) {
        byte = (uint32_t)ga_reader_fixed(reader, 1);
        value = value << 7 | (byte & 0x7F);
    }
    return value;
}

static uint64_t item_at(struct ga_reader items, uint32_t index, unsigned size) {
    ga_reader_bytes(&items, (uint64_t)index * size);
    return ga_reader_fixed(&items, size);
}

bool ga_gcdump_node(const struct ga_gcdump *dump, uint32_t index, struct ga_gcdump_node *node) {
    *node = (struct ga_gcdump_node){.index = index};
    struct ga_reader record = dump->records;
    ga_reader_bytes(&record, item_at(dump->offsets, index, 4));
    uint32_t type_and_flag = read_number(&record);
    uint32_t type = type_and_flag >> 1;
    if (type >= dump->types.count)
        return false;
    uint32_t size = type_and_flag & 1 ? read_number(&record) : dump->types.items[type].size;
    uint32_t child_count = read_number(&record);
    if (record.problem != NULL || child_count > ga_reader_left(&record))
        return false;
    *node = (struct ga_gcdump_node){index, type, size, child_count, record};
    return true;
}

uint32_t ga_gcdump_next_child(const struct ga_gcdump *dump, struct ga_gcdump_node *node) {
    uint32_t child = node->index + read_number(&node->children);
    return child < dump->node_count && node->children.problem == NULL ? child : GA_NONE;
}

uint64_t ga_gcdump_address(const struct ga_gcdump *dump, uint32_t index) {
    return item_at(dump->addresses, index, 8) % GA_FOREIGN_ADDRESS_LIMIT;
}
