/* Numbers the things that a walk meets and cannot name yet, such as types and methods. It needs no
 * malloc, so a clone may use it. A zeroed table is empty. */
#ifndef GA_CAPTURE_KEYS_H
#define GA_CAPTURE_KEYS_H

#include "base/map.h"
#include "base/pages.h"

/* What these mean is the runtime's business. */
struct ga_key {
    uint64_t value;
    uint32_t kind;
    uint32_t detail;
};

struct ga_keys {
    struct ga_pages keys;  /* struct ga_key, by number */
    struct ga_pages slots; /* a hash table of numbers plus one */
};

/* The key's number, from 0 in order of first use. GA_NONE when memory runs out. */
uint32_t ga_keys_add(struct ga_keys *keys, struct ga_key key);

/* The key's number, or GA_NONE. */
uint32_t ga_keys_find(const struct ga_keys *keys, struct ga_key key);

static inline uint32_t ga_keys_count(const struct ga_keys *keys) {
    return (uint32_t)(keys->keys.length / sizeof(struct ga_key));
}

static inline struct ga_key ga_keys_get(const struct ga_keys *keys, uint32_t number) {
    return ((const struct ga_key *)keys->keys.bytes)[number];
}

/* Pass a table from the clone to the application. On failure errno says why. */
bool ga_keys_send(const struct ga_keys *keys, int fd);
bool ga_keys_receive(struct ga_keys *keys, int fd);

void ga_keys_free(struct ga_keys *keys);

#endif
