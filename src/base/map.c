#include "base/map.h"

#include <stdlib.h>
#include <string.h>

static struct ga_map_entry *find_entry(const struct ga_map *map, uint64_t key) {
    size_t mask = map->capacity - 1;
    size_t index = ga_map_hash(key) & mask;
    while (map->entries[index].value != GA_NONE && map->entries[index].key != key)
        index = (index + 1) & mask;
    return &map->entries[index];
}

static bool grow(struct ga_map *map) {
    struct ga_map grown = {.capacity = map->capacity ? map->capacity * 2 : 16, .count = map->count};
    grown.entries = reallocarray(NULL, grown.capacity, sizeof *grown.entries);
    if (grown.entries == NULL)
        return false;
    memset(grown.entries, 0xFF, grown.capacity * sizeof *grown.entries);
    for (size_t i = 0; i < map->capacity; i++) {
        if (map->entries[i].value != GA_NONE)
            *find_entry(&grown, map->entries[i].key) = map->entries[i];
    }
    free(map->entries);
    *map = grown;
    return true;
}

uint32_t ga_map_get(const struct ga_map *map, uint64_t key) {
    return map->capacity ? find_entry(map, key)->value : GA_NONE;
}

bool ga_map_put(struct ga_map *map, uint64_t key, uint32_t value) {
    if ((map->count + 1) * 3 > map->capacity * 2 && !grow(map))
        return false;
    struct ga_map_entry *entry = find_entry(map, key);
    map->count += entry->value == GA_NONE;
    *entry = (struct ga_map_entry){key, value};
    return true;
}

uint32_t ga_map_number(struct ga_map *map, uint64_t key) {
    uint32_t number = ga_map_get(map, key);
    if (number == GA_NONE && ga_map_put(map, key, (uint32_t)map->count))
        number = (uint32_t)map->count - 1;
    return number;
}

void ga_map_clear(struct ga_map *map) {
    if (map->count > 0)
        memset(map->entries, 0xFF, map->capacity * sizeof *map->entries);
    map->count = 0;
}

void ga_map_free(struct ga_map *map) {
    free(map->entries);
    *map = (struct ga_map){0};
}
