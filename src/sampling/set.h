/* A set of fixed-size items in memory that is allocated once. An item keeps its number for as long
 * as it is in the set, so a number that is stored elsewhere stays right across a sweep. */
#ifndef GA_SAMPLING_SET_H
#define GA_SAMPLING_SET_H

#include "base/map.h"
#include "base/pages.h"

struct ga_set {
    struct ga_pages memory;
    char *items;
    uint32_t *slots; /* a hash table of numbers plus one */
    uint64_t *used;  /* a bit for each item */
    uint64_t *marked;
    uint32_t item_size;
    uint32_t key_size; /* the item's first bytes; a multiple of 8 */
    uint32_t capacity;
    uint32_t slot_count;
    uint32_t count;
    uint32_t cursor; /* all items below it are used */
};

bool ga_set_create(struct ga_set *set, uint32_t capacity, uint32_t item_size, uint32_t key_size);

/* The number of the item with this key. A new one is zeroed but for its key, and needs room. */
uint32_t ga_set_add(struct ga_set *set, const void *key);

static inline void *ga_set_item(const struct ga_set *set, uint32_t number) {
    return set->items + (size_t)number * set->item_size;
}

static inline bool ga_set_has(const struct ga_set *set, uint32_t number) {
    return set->used[number / 64] >> number % 64 & 1;
}

static inline uint32_t ga_set_room(const struct ga_set *set) {
    return set->capacity - set->count;
}

/* False if it was marked already. */
bool ga_set_mark(struct ga_set *set, uint32_t number);

/* Removes every item that is not marked, and clears the marks. */
void ga_set_sweep(struct ga_set *set);

void ga_set_free(struct ga_set *set);

#endif
