/* A hash map from any 64-bit key to a 32-bit value, most often an index into an array. */
#ifndef GA_BASE_MAP_H
#define GA_BASE_MAP_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* "No such index", for every kind of 32-bit index and id. */
#define GA_NONE UINT32_MAX

struct ga_map_entry {
    uint64_t key;
    uint32_t value; /* GA_NONE in an empty entry */
};

struct ga_map {
    struct ga_map_entry *entries;
    size_t capacity;
    size_t count;
};

/* The key's value, or GA_NONE. */
uint32_t ga_map_get(const struct ga_map *map, uint64_t key);

/* Adds or replaces. The value must not be GA_NONE. False when memory runs out. */
bool ga_map_put(struct ga_map *map, uint64_t key, uint32_t value);

/* Numbers keys from 0 in the order of their first call. GA_NONE when memory runs out. */
uint32_t ga_map_number(struct ga_map *map, uint64_t key);

/* Empties it, and keeps its memory. */
void ga_map_clear(struct ga_map *map);

void ga_map_free(struct ga_map *map);

/* One key from two ids. */
static inline uint64_t ga_map_pair(uint32_t high, uint32_t low) {
    return (uint64_t)high << 32 | low;
}

/* Spreads a key's bits over the whole word. */
static inline uint64_t ga_map_hash(uint64_t key) {
    key = (key ^ key >> 32) * 0x9E3779B97F4A7C15U;
    return key ^ key >> 29;
}

#endif
