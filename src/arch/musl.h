/* The private layouts of musl's allocator since version 1.2.1, as facts to check against. */
#ifndef GA_ARCH_MUSL_H
#define GA_ARCH_MUSL_H

#include <stdbool.h>
#include <stdint.h>

/* Blocks are the slots of groups. A group starts with the address of its record, and its slots
 * follow after one unit. It has a mapping of its own, or lies in a slot of another group. */
#define GA_MUSL_UNIT 16
#define GA_MUSL_PAGE ((uint64_t)4096) /* whatever the kernel's is */

struct ga_musl_record {
    uint64_t links[2];
    uint64_t group;
    uint32_t unused_slots; /* these two have a bit for each */
    uint32_t freed_slots;
    uint64_t last_slot : 5;
    uint64_t is_freeable : 1;
    uint64_t size_class : 6;
    uint64_t pages : 52; /* of its own mapping, or 0 */
};

/* Records fill pages of their own, after a header. */
static inline bool ga_musl_may_be_record(uint64_t address) {
    const uint64_t header = 24;
    uint64_t offset = address % GA_MUSL_PAGE;
    return offset % sizeof(struct ga_musl_record) == header &&
           offset + sizeof(struct ga_musl_record) <= GA_MUSL_PAGE;
}

/* 0 for a size class that there is not. */
static inline uint64_t ga_musl_slot_size(const struct ga_musl_record *record) {
    static const uint16_t units[64] = {1,    2,    3,    4,    5,    6,    7,    8,    9,    10,
                                       12,   15,   18,   20,   25,   31,   36,   42,   50,   63,
                                       72,   84,   102,  127,  146,  170,  204,  255,  292,  340,
                                       409,  511,  584,  682,  818,  1023, 1169, 1364, 1637, 2047,
                                       2340, 2730, 3276, 4095, 4680, 5460, 6552, 8191};
    return record->last_slot == 0 && record->pages > 0
               ? record->pages * GA_MUSL_PAGE - GA_MUSL_UNIT
               : (uint64_t)units[record->size_class] * GA_MUSL_UNIT;
}

/* The top bits of the third byte before a slot or a block say what is there. */
enum {
    GA_MUSL_HOLDS_GROUP = 6,
    GA_MUSL_HAS_OFFSET = 7 /* the block is further in, by the units in the next two bytes */
};

static inline unsigned ga_musl_mark(uint64_t address) {
    return ((const uint8_t *)address)[-3] >> 5;
}

static inline uint64_t ga_musl_block_in(uint64_t slot) {
    uint64_t units = ga_musl_mark(slot) == GA_MUSL_HAS_OFFSET ? ((const uint16_t *)slot)[-1] : 0;
    return slot + units * GA_MUSL_UNIT;
}

#endif
