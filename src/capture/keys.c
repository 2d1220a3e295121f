#include "capture/keys.h"

#include "base/array.h"
#include "base/files.h"

/* The stated limit on types, and on methods and statics, in one capture. */
#define KEYS_MAX (1U << 24)

static uint32_t *find_slot(const struct ga_keys *keys, struct ga_key key) {
    uint32_t *slots = keys->slots.bytes;
    size_t mask = keys->slots.length / sizeof *slots - 1;
    size_t index = ga_map_hash(key.value + ga_map_pair(key.detail, key.kind)) & mask;
    for (; slots[index] != 0; index = (index + 1) & mask) {
        struct ga_key known = ga_keys_get(keys, slots[index] - 1);
        if (known.value == key.value && known.kind == key.kind && known.detail == key.detail)
            break;
    }
    return &slots[index];
}

static bool grow(struct ga_keys *keys) {
    struct ga_pages slots = {0};
    if (ga_pages_extend(&slots, keys->slots.length ? keys->slots.length * 4 : 16384) == NULL)
        return false;
    ga_pages_free(&keys->slots);
    keys->slots = slots;
    for (uint32_t number = 0; number < ga_keys_count(keys); number++)
        *find_slot(keys, ga_keys_get(keys, number)) = number + 1;
    return true;
}

uint32_t ga_keys_find(const struct ga_keys *keys, struct ga_key key) {
    uint32_t stored = keys->slots.length ? *find_slot(keys, key) : 0;
    return stored ? stored - 1 : GA_NONE;
}

uint32_t ga_keys_add(struct ga_keys *keys, struct ga_key key) {
    uint32_t count = ga_keys_count(keys);
    if (count * 2 >= keys->slots.length / sizeof(uint32_t) && !grow(keys))
        return GA_NONE;
    uint32_t *slot = find_slot(keys, key);
    if (*slot == 0) {
        if (count == KEYS_MAX || !ga_pages_append(&keys->keys, &key, sizeof key))
            return GA_NONE;
        *slot = count + 1;
    }
    return *slot - 1;
}

bool ga_keys_send(const struct ga_keys *keys, int fd) {
    uint32_t count = ga_keys_count(keys);
    return ga_files_write(fd, &count, sizeof count) &&
           ga_files_write(fd, keys->keys.bytes, keys->keys.length);
}

bool ga_keys_receive(struct ga_keys *keys, int fd) {
    uint32_t left;
    if (!ga_files_read(fd, &left, sizeof left))
        return false;
    while (left > 0) {
        struct ga_key batch[256];
        uint32_t count = left < GA_COUNT_OF(batch) ? left : GA_COUNT_OF(batch);
        if (!ga_files_read(fd, batch, count * sizeof *batch))
            return false;
        for (uint32_t i = 0; i < count; i++) {
            if (ga_keys_add(keys, batch[i]) == GA_NONE)
                return false;
        }
        left -= count;
    }
    return true;
}

void ga_keys_free(struct ga_keys *keys) {
    ga_pages_free(&keys->keys);
    ga_pages_free(&keys->slots);
}
