#include "base/reader.h"

const char ga_reader_truncated[] = "the file ends too early";

void ga_reader_fail(struct ga_reader *reader, const char *problem) {
    if (reader->problem == NULL) {
        reader->problem = problem;
        reader->problem_offset = reader->position;
    }
    reader->position = reader->length;
}

const uint8_t *ga_reader_bytes(struct ga_reader *reader, uint64_t length) {
    if (reader->problem != NULL || length > ga_reader_left(reader)) {
        ga_reader_fail(reader, ga_reader_truncated);
        return NULL;
    }
    reader->position += length;
    return reader->bytes + reader->position - length;
}

uint64_t ga_reader_fixed(struct ga_reader *reader, unsigned size) {
    const uint8_t *bytes = ga_reader_bytes(reader, size);
    uint64_t value = 0;
    for (unsigned i = 0; bytes != NULL && i < size; i++)
        value |= (uint64_t)bytes[i] << 8 * i;
    return value;
}

uint64_t ga_reader_long_varint(struct ga_reader *reader) {
    uint64_t value = 0;
    for (unsigned shift = 0; shift < 64; shift += 7) {
        if (reader->position == reader->length) {
            ga_reader_fail(reader, ga_reader_truncated);
            return 0;
        }
        uint8_t byte = reader->bytes[reader->position++];
        value |= (uint64_t)(byte & 0x7F) << shift;
        if (byte < 0x80)
            return value;
    }
    ga_reader_fail(reader, "a number is too long");
    return 0;
}

uint64_t ga_reader_varint_below(struct ga_reader *reader, uint64_t limit, const char *problem) {
    uint64_t value = ga_reader_varint(reader);
    if (value < limit)
        return value;
    ga_reader_fail(reader, problem);
    return 0;
}
