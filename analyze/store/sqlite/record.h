/* SQLite's encoding of a row of integers. This is much of the cost of a dump, so it is inline: each
 * column then has branches of its own, which are cheap since neighbouring rows are alike. */
#ifndef GA_STORE_SQLITE_RECORD_H
#define GA_STORE_SQLITE_RECORD_H

#include "spool/facts.h"

#include <endian.h>
#include <string.h>

#define GA_ALWAYS_INLINE __attribute__((always_inline)) static inline

enum ga_serial_type {
    GA_SERIAL_NULL = 0,
    GA_SERIAL_INT8 = 1, /* then 16, 24 and 32 bits */
    GA_SERIAL_INT48 = 5,
    GA_SERIAL_INT64 = 6,
    GA_SERIAL_ZERO = 8, /* then one */
};

/* Each writes up to 8 bytes past what it needs. This one is for a value below 2^56. */
GA_ALWAYS_INLINE uint8_t *ga_record_put_varint(uint8_t *at, uint64_t value) {
    for (int shift = (63 - __builtin_clzll(value | 1)) / 7 * 7; shift > 0; shift -= 7)
        *at++ = (uint8_t)(value >> shift | 0x80);
    *at = value & 0x7F;
    return at + 1;
}

GA_ALWAYS_INLINE uint8_t *ga_record_put_bytes(uint8_t *at, uint64_t value, unsigned size,
                                              uint8_t *type, unsigned serial_type) {
    value = htobe64(value << (64 - 8 * size));
    memcpy(at, &value, sizeof value);
    *type = (uint8_t)serial_type;
    return at + size;
}

GA_ALWAYS_INLINE uint8_t *ga_record_put_value(uint8_t *at, uint64_t value, uint8_t *type) {
    if (value <= 1 || value == GA_UNKNOWN) {
        *type = value <= 1 ? GA_SERIAL_ZERO + value : GA_SERIAL_NULL;
        return at;
    }
    if (value <= INT8_MAX)
        return ga_record_put_bytes(at, value, 1, type, GA_SERIAL_INT8);
    if (value <= INT32_MAX) {
        unsigned size = (unsigned)(63 - __builtin_clzll(value) + 9) / 8;
        return ga_record_put_bytes(at, value, size, type, GA_SERIAL_INT8 + size - 1);
    }
    return value >> 47 == 0 ? ga_record_put_bytes(at, value, 6, type, GA_SERIAL_INT48)
                            : ga_record_put_bytes(at, value, 8, type, GA_SERIAL_INT64);
}

/* The size of its header, a serial type for each value, and the values. Returns its end. */
GA_ALWAYS_INLINE uint8_t *ga_record_put(uint8_t *record, const uint64_t *values, size_t count) {
    uint8_t *end = record + 1 + count;
    record[0] = (uint8_t)(count + 1);
#pragma GCC unroll 8
    for (size_t i = 0; i < count; i++)
        end = ga_record_put_value(end, values[i], &record[1 + i]);
    return end;
}

#endif
