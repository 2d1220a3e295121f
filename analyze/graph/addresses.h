/* The addresses of a heap's objects, as a bit for each place where one may start. That takes a
 * fiftieth of the heap's size, and gives the object at an address as well as an object's address.
 */
#ifndef GA_GRAPH_ADDRESSES_H
#define GA_GRAPH_ADDRESSES_H

#include "base/array.h"
#include "base/map.h"

#define GA_ADDRESS_BLOCK_WORDS 128

/* A stretch of memory in which some object starts. */
struct ga_address_block {
    uint64_t number;
    uint32_t first;                          /* its first object */
    uint16_t before[GA_ADDRESS_BLOCK_WORDS]; /* how many start in the words before this one */
    uint64_t starts[GA_ADDRESS_BLOCK_WORDS];
};

/* Zeroed, it is empty. */
struct ga_addresses {
    GA_ARRAY(struct ga_address_block) blocks;
    struct ga_map by_number;
    uint32_t count;
    bool is_unaligned; /* a bit stands for one address, and not for eight */
};

/* Objects are numbered as they are added, in order of address. False when memory runs out. */
bool ga_addresses_add(struct ga_addresses *addresses, uint64_t address);

/* The object that starts at the address, or the last that starts at or below it; else GA_NONE. */
uint32_t ga_addresses_find(const struct ga_addresses *addresses, uint64_t address);
uint32_t ga_addresses_find_floor(const struct ga_addresses *addresses, uint64_t address);

#define GA_ADDRESSES_BATCH 64

/* ga_addresses_find for up to a batch of addresses, whose waits for memory then overlap. */
void ga_addresses_find_batch(const struct ga_addresses *addresses, const uint64_t *targets,
                             size_t count, uint32_t *objects);

/* The addresses of `count` objects from `first` on. Finding the first is logarithmic. */
void ga_addresses_list(const struct ga_addresses *addresses, uint32_t first, size_t count,
                       uint64_t *list);

void ga_addresses_free(struct ga_addresses *addresses);

#endif
