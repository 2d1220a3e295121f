#include "input/common/foreign_text.h"

#include "base/unicode.h"

#include <stdio.h>

void ga_foreign_read_utf16(struct ga_reader *reader, struct ga_foreign_text *text) {
    uint16_t units[GA_FOREIGN_TEXT_MAX];
    size_t count = 0;
    for (uint16_t unit; (unit = (uint16_t)ga_reader_fixed(reader, 2)) != 0;) {
        if (count < GA_FOREIGN_TEXT_MAX)
            units[count++] = unit;
    }
    text->bytes[0] = '\0';
    if (count > 0)
        ga_unicode_from_utf16(units, count, text->bytes);
}

void ga_foreign_read_utf8(struct ga_reader *reader, struct ga_foreign_text *text) {
    uint64_t length = ga_reader_varint(reader);
    const char *bytes = (const char *)ga_reader_bytes(reader, length);
    size_t kept = length < GA_FOREIGN_TEXT_MAX ? length : GA_FOREIGN_TEXT_MAX;
    ga_unicode_repair(bytes, bytes != NULL ? kept : 0, text->bytes);
}

static uint16_t read_unit(struct ga_reader *reader) {
    uint64_t unit = ga_reader_fixed(reader, 1);
    if (unit < 0x80)
        return (uint16_t)unit;
    bool has_third_byte = unit >= 0xE0;
    unit = (unit & 0x1F) << 6 | (ga_reader_fixed(reader, 1) & 0x3F);
    return (uint16_t)(has_third_byte ? unit << 6 | (ga_reader_fixed(reader, 1) & 0x3F) : unit);
}

void ga_foreign_read_counted(struct ga_reader *reader, struct ga_foreign_text *text) {
    uint16_t units[GA_FOREIGN_TEXT_MAX];
    size_t count = 0;
    for (int32_t left = (int32_t)ga_reader_fixed(reader, 4); left > 0 && !reader->problem; left--) {
        uint16_t unit = read_unit(reader);
        if (count < GA_FOREIGN_TEXT_MAX)
            units[count++] = unit;
    }
    text->bytes[0] = '\0';
    if (count > 0)
        ga_unicode_from_utf16(units, count, text->bytes);
}

struct ga_reader ga_foreign_read_part(struct ga_reader *reader, uint64_t length) {
    struct ga_reader part = *reader;
    if (ga_reader_bytes(reader, length) == NULL)
        return *reader;
    part.length = reader->position;
    return part;
}

struct ga_damage ga_foreign_damage(const struct ga_input_file *file, const char *problem,
                                   size_t offset) {
    struct ga_damage damage;
    if (problem == ga_reader_truncated)
        snprintf(damage.text, sizeof damage.text, "is truncated at byte %zu", file->length);
    else
        snprintf(damage.text, sizeof damage.text, "is damaged at byte %zu (%s)", offset, problem);
    return damage;
}
