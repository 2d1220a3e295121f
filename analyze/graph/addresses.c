#include "graph/addresses.h"

#define BLOCK_BITS ((uint64_t)64 * GA_ADDRESS_BLOCK_WORDS)

#define RECENT_BLOCKS 16

static unsigned shift_of(const struct ga_addresses *addresses) {
    return addresses->is_unaligned ? 0 : 3;
}

/* The builtin is a call, unless the build is for processors that have the instruction. */
static inline uint32_t count_bits(uint64_t bits) {
    bits -= bits >> 1 & 0x5555555555555555U;
    bits = (bits & 0x3333333333333333U) + (bits >> 2 & 0x3333333333333333U);
    return (uint32_t)(((bits + (bits >> 4)) & 0x0F0F0F0F0F0F0F0FU) * 0x0101010101010101U >> 56);
}

static inline size_t word_of(uint64_t bit) {
    return bit % BLOCK_BITS / 64;
}

static bool add_block(struct ga_addresses *addresses, uint64_t number) {
    return ga_map_put(&addresses->by_number, number, (uint32_t)addresses->blocks.count) &&
           ga_array_push(&addresses->blocks,
                         (struct ga_address_block){.number = number, .first = addresses->count});
}

/* `before` is only set for a word that has a start. */
static inline bool add_bit(struct ga_addresses *addresses, uint64_t bit) {
    size_t count = addresses->blocks.count;
    if ((count == 0 || addresses->blocks.items[count - 1].number != bit / BLOCK_BITS) &&
        !add_block(addresses, bit / BLOCK_BITS))
        return false;
    struct ga_address_block *block = &addresses->blocks.items[addresses->blocks.count - 1];
    if (block->starts[word_of(bit)] == 0)
        block->before[word_of(bit)] = (uint16_t)(addresses->count - block->first);
    block->starts[word_of(bit)] |= (uint64_t)1 << bit % 64;
    addresses->count++;
    return true;
}

static bool allow_unaligned(struct ga_addresses *addresses) {
    struct ga_addresses aligned = *addresses;
    *addresses = (struct ga_addresses){.is_unaligned = true};
    bool ok = true;
    for (uint32_t object = 0; ok && object < aligned.count; object++) {
        uint64_t address;
        ga_addresses_list(&aligned, object, 1, &address);
        ok = add_bit(addresses, address);
    }
    ga_addresses_free(&aligned);
    return ok;
}

bool ga_addresses_add(struct ga_addresses *addresses, uint64_t address) {
    return (address % 8 == 0 || addresses->is_unaligned || allow_unaligned(addresses)) &&
           add_bit(addresses, address >> shift_of(addresses));
}

static const struct ga_address_block *find_block(const struct ga_addresses *addresses,
                                                 uint64_t bit) {
    uint32_t index = ga_map_get(&addresses->by_number, bit / BLOCK_BITS);
    return index == GA_NONE ? NULL : &addresses->blocks.items[index];
}

static inline uint32_t find_in(const struct ga_address_block *block, uint64_t address,
                               unsigned shift) {
    uint64_t bit = address >> shift;
    if (block == NULL || bit << shift != address)
        return GA_NONE;
    uint64_t up_to_here = block->starts[word_of(bit)] << (63 - bit % 64);
    return up_to_here >> 63
               ? block->first + block->before[word_of(bit)] + count_bits(up_to_here) - 1
               : GA_NONE;
}

uint32_t ga_addresses_find(const struct ga_addresses *addresses, uint64_t address) {
    unsigned shift = shift_of(addresses);
    return find_in(find_block(addresses, address >> shift), address, shift);
}

void ga_addresses_find_batch(const struct ga_addresses *addresses, const uint64_t *targets,
                             size_t count, uint32_t *objects) {
    unsigned shift = shift_of(addresses);
    const struct ga_address_block *blocks[GA_ADDRESSES_BATCH];
    const struct ga_address_block *recent[RECENT_BLOCKS] = {0};
    uint64_t recent_numbers[RECENT_BLOCKS];
    for (size_t i = 0; i < count; i++) {
        uint64_t bit = targets[i] >> shift;
        size_t slot = bit / BLOCK_BITS % RECENT_BLOCKS;
        if (recent[slot] == NULL || recent_numbers[slot] != bit / BLOCK_BITS) {
            recent[slot] = find_block(addresses, bit);
            recent_numbers[slot] = bit / BLOCK_BITS;
        }
        blocks[i] = recent[slot];
        if (blocks[i] != NULL) {
            __builtin_prefetch(&blocks[i]->first);
            __builtin_prefetch(&blocks[i]->before[word_of(bit)]);
            __builtin_prefetch(&blocks[i]->starts[word_of(bit)]);
        }
    }
    for (size_t i = 0; i < count; i++)
        objects[i] = find_in(blocks[i], targets[i], shift);
}

/* How many blocks have a number, or else a first object, of at most the key. */
static size_t count_blocks(const struct ga_addresses *addresses, bool by_number, uint64_t key) {
    size_t low = 0;
    for (size_t high = addresses->blocks.count; low < high;) {
        size_t middle = low + (high - low) / 2;
        const struct ga_address_block *block = &addresses->blocks.items[middle];
        if ((by_number ? block->number : block->first) <= key)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

uint32_t ga_addresses_find_floor(const struct ga_addresses *addresses, uint64_t address) {
    uint64_t bit = address >> shift_of(addresses);
    size_t count = count_blocks(addresses, true, bit / BLOCK_BITS);
    if (count == 0)
        return GA_NONE;
    const struct ga_address_block *block = &addresses->blocks.items[count - 1];
    bit = block->number == bit / BLOCK_BITS ? bit : BLOCK_BITS - 1;
    size_t word = word_of(bit);
    uint64_t starts = block->starts[word] << (63 - bit % 64);
    while (starts == 0 && word > 0)
        starts = block->starts[--word];
    return block->first + block->before[word] + count_bits(starts) - 1;
}

void ga_addresses_list(const struct ga_addresses *addresses, uint32_t first, size_t count,
                       uint64_t *list) {
    unsigned shift = shift_of(addresses);
    for (size_t index = count_blocks(addresses, false, first) - 1, done = 0; done < count;
         index++) {
        const struct ga_address_block *block = &addresses->blocks.items[index];
        for (size_t word = 0; word < GA_ADDRESS_BLOCK_WORDS && done < count; word++) {
            uint64_t starts = block->starts[word];
            uint32_t object = block->first + block->before[word];
            if (object + count_bits(starts) <= first)
                continue;
            for (; starts != 0 && done < count; starts &= starts - 1) {
                uint64_t bit = block->number * BLOCK_BITS + 64 * word + __builtin_ctzll(starts);
                if (object++ >= first)
                    list[done++] = bit << shift;
            }
        }
    }
}

void ga_addresses_free(struct ga_addresses *addresses) {
    ga_array_free(&addresses->blocks);
    ga_map_free(&addresses->by_number);
    *addresses = (struct ga_addresses){0};
}
