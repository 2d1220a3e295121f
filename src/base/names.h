/* A pool of interned strings. Equal strings from one pool are the same pointer, and stay valid
 * until the pool is freed. */
#ifndef GA_BASE_NAMES_H
#define GA_BASE_NAMES_H

#include "base/array.h"
#include "base/error.h"
#include "base/map.h"

struct ga_names {
    GA_ARRAY(char *) strings;
    struct ga_map by_hash;
};

/* Each returns the pool's copy, or NULL when memory runs out. The text holds no NUL. */
const char *ga_names_add(struct ga_names *names, const char *text);
const char *ga_names_add_bytes(struct ga_names *names, const char *text, size_t length);
const char *ga_names_format(struct ga_names *names, const char *format, ...) GA_PRINTF(2);

void ga_names_free(struct ga_names *names);

/* 64-bit FNV-1a. Stored fingerprints may be built on it, so it never changes. */
uint64_t ga_names_hash(const char *text, size_t length);

#endif
