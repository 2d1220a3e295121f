/* The bounded cursor under every parser. The first failure sticks, with its offset: after it, reads
 * give zeros, so a parser reads a whole record and then looks once. */
#ifndef GA_BASE_READER_H
#define GA_BASE_READER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct ga_reader {
    const uint8_t *bytes;
    size_t length;
    size_t position;
    const char *problem; /* NULL while all is well */
    size_t problem_offset;
};

/* The `problem` of a read past the end. */
extern const char ga_reader_truncated[];

static inline struct ga_reader ga_reader_over(const void *bytes, size_t length) {
    return (struct ga_reader){.bytes = bytes, .length = length};
}

static inline size_t ga_reader_left(const struct ga_reader *reader) {
    return reader->length - reader->position;
}

/* Records a problem at the current position, unless there is one. The text must be static. */
void ga_reader_fail(struct ga_reader *reader, const char *problem);

/* The next `length` bytes in place, or NULL. */
const uint8_t *ga_reader_bytes(struct ga_reader *reader, uint64_t length);

/* A little-endian integer of 1 to 8 bytes. */
uint64_t ga_reader_fixed(struct ga_reader *reader, unsigned size);

uint64_t ga_reader_long_varint(struct ga_reader *reader);

/* Seven bits a byte, lowest first. */
static inline uint64_t ga_reader_varint(struct ga_reader *reader) {
    if (ga_reader_left(reader) >= 8) {
        const uint8_t *bytes = reader->bytes + reader->position;
        uint64_t value = 0;
#pragma GCC unroll 8
        for (unsigned i = 0; i < 8; i++) {
            value |= (uint64_t)(bytes[i] & 0x7F) << 7 * i;
            if (bytes[i] < 0x80) {
                reader->position += i + 1;
                return value;
            }
        }
    }
    /* Through a copy, so that the caller's reader can stay in registers. */
    struct ga_reader copy = *reader;
    uint64_t value = ga_reader_long_varint(&copy);
    *reader = copy;
    return value;
}

/* A varint that must be below `limit`. */
uint64_t ga_reader_varint_below(struct ga_reader *reader, uint64_t limit, const char *problem);

#endif
