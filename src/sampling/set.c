#include "sampling/set.h"

#include <string.h>

static size_t bit_words(const struct ga_set *set) {
    return set->capacity / 64 + 1;
}

bool ga_set_create(struct ga_set *set, uint32_t capacity, uint32_t item_size, uint32_t key_size) {
    *set = (struct ga_set){.item_size = item_size,
                           .key_size = key_size,
                           .capacity = capacity,
                           .slot_count = capacity + capacity / 2 + 1};
    size_t item_bytes = (size_t)capacity * item_size;
    size_t bit_bytes = bit_words(set) * sizeof *set->used;
    set->items = ga_pages_extend(&set->memory,
                                 item_bytes + 2 * bit_bytes + set->slot_count * sizeof *set->slots);
    if (set->items == NULL)
        return false;
    set->used = (uint64_t *)(set->items + item_bytes);
    set->marked = set->used + bit_words(set);
    set->slots = (uint32_t *)(set->marked + bit_words(set));
    return true;
}

static uint32_t *find_slot(const struct ga_set *set, const void *key) {
    uint64_t hash = 0;
    for (uint32_t offset = 0; offset < set->key_size; offset += sizeof hash) {
        uint64_t word;
        memcpy(&word, (const char *)key + offset, sizeof word);
        hash = ga_map_hash(hash * 31 + word);
    }
    uint32_t index = (uint32_t)((hash >> 32) * set->slot_count >> 32);
    while (set->slots[index] != 0 &&
           memcmp(ga_set_item(set, set->slots[index] - 1), key, set->key_size) != 0)
        index = index + 1 < set->slot_count ? index + 1 : 0;
    return &set->slots[index];
}

uint32_t ga_set_add(struct ga_set *set, const void *key) {
    uint32_t *slot = find_slot(set, key);
    if (*slot != 0)
        return *slot - 1;
    while (ga_set_has(set, set->cursor))
        set->cursor++;
    uint32_t number = set->cursor;
    set->used[number / 64] |= (uint64_t)1 << number % 64;
    set->count++;
    memset(ga_set_item(set, number), 0, set->item_size);
    memcpy(ga_set_item(set, number), key, set->key_size);
    *slot = number + 1;
    return number;
}

bool ga_set_mark(struct ga_set *set, uint32_t number) {
    uint64_t bit = (uint64_t)1 << number % 64;
    bool is_new = !(set->marked[number / 64] & bit);
    set->marked[number / 64] |= bit;
    return is_new;
}

void ga_set_sweep(struct ga_set *set) {
    memcpy(set->used, set->marked, bit_words(set) * sizeof *set->used);
    memset(set->marked, 0, bit_words(set) * sizeof *set->marked);
    memset(set->slots, 0, set->slot_count * sizeof *set->slots);
    set->count = 0;
    set->cursor = 0;
    for (uint32_t number = 0; number < set->capacity; number++) {
        if (ga_set_has(set, number)) {
            *find_slot(set, ga_set_item(set, number)) = number + 1;
            set->count++;
        }
    }
}

void ga_set_free(struct ga_set *set) {
    ga_pages_free(&set->memory);
    *set = (struct ga_set){0};
}
