#include "graph/primitive.h"

#include "base/unicode.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

#define TICKS_A_SECOND 10000000
#define SECONDS_BEFORE_1970 62135596800
#define DECIMAL_DIGITS 29

/* SQL's texts end at a zero, so that gets the character which pictures it. */
static void read_characters(struct ga_reader *reader, uint64_t count, char *text) {
    uint16_t units[GA_SPOOL_CHARACTERS_MAX];
    size_t length = 0;
    for (; length < count && length < GA_COUNT_OF(units); length++) {
        units[length] = (uint16_t)ga_reader_fixed(reader, 2);
        units[length] = units[length] != 0 ? units[length] : 0x2400;
    }
    bool cuts_a_pair = length < count && units[length - 1] >> 10 == 0x36;
    ga_unicode_from_utf16(units, length - cuts_a_pair, text);
}

static void read_guid(struct ga_reader *reader, char *text) {
    static const unsigned sizes[] = {4, 2, 2, 1, 1, 1, 1, 1, 1, 1, 1};
    for (size_t i = 0, at = 0; i < GA_COUNT_OF(sizes); i++)
        at += (size_t)snprintf(text + at, GA_PRIMITIVE_TEXT_SIZE - at, "%s%0*" PRIx64,
                               i > 0 && i < 6 && i != 4 ? "-" : "", 2 * (int)sizes[i],
                               ga_reader_fixed(reader, sizes[i]));
}

/* Tenths of a microsecond since the year 1, below two bits of which 1 means UTC. */
static void read_time(struct ga_reader *reader, char *text) {
    uint64_t data = ga_reader_fixed(reader, 8);
    uint64_t ticks = data << 2 >> 2;
    time_t seconds = (time_t)(ticks / TICKS_A_SECOND) - SECONDS_BEFORE_1970;
    struct tm parts = {0};
    gmtime_r(&seconds, &parts);
    size_t length = (size_t)snprintf(text, GA_PRIMITIVE_TEXT_SIZE, "%04d", 1900 + parts.tm_year);
    length += strftime(text + length, GA_PRIMITIVE_TEXT_SIZE - length, "-%m-%dT%H:%M:%S", &parts);
    snprintf(text + length, GA_PRIMITIVE_TEXT_SIZE - length, ".%03" PRIu64 "%s",
             ticks % TICKS_A_SECOND / (TICKS_A_SECOND / 1000), data >> 62 == 1 ? "Z" : "");
}

/* A sign and a count of decimals, then a number of 96 bits. */
static void read_decimal(struct ga_reader *reader, char *text) {
    uint64_t flags = ga_reader_fixed(reader, 4);
    __uint128_t number = (__uint128_t)ga_reader_fixed(reader, 4) << 64;
    number |= ga_reader_fixed(reader, 8);
    unsigned decimals = (flags >> 16 & 0xFF) % DECIMAL_DIGITS;
    char digits[DECIMAL_DIGITS + 2] = "";
    char *first = digits + sizeof digits - 1;
    for (unsigned count = 0; number > 0 || count <= decimals; count++, number /= 10) {
        if (count > 0 && count == decimals)
            *--first = '.';
        *--first = (char)('0' + number % 10);
    }
    snprintf(text, GA_PRIMITIVE_TEXT_SIZE, "%s%s", flags >> 31 ? "-" : "", first);
}

/* A float goes by its shortest digits, or 0.1 would be 0.10000000149. SQL has no NaN. */
static void read_real(struct ga_reader *reader, bool is_short, struct ga_value *value, char *text) {
    union {
        uint64_t bits;
        double whole;
        float half;
    } number = {ga_reader_fixed(reader, is_short ? 4 : 8)};
    value->real = is_short ? number.half : number.whole;
    if (is_short) {
        snprintf(text, GA_PRIMITIVE_TEXT_SIZE, "%.7g", value->real);
        value->real = strtod(text, NULL);
    }
    if (isnan(value->real))
        value->text = "NaN";
    else
        value->form = GA_VALUE_REAL;
}

static void read_integer(struct ga_reader *reader, enum ga_primitive kind, struct ga_value *value,
                         char *text) {
    bool is_signed = kind < GA_PRIMITIVE_UINT8;
    unsigned size = 1U << (kind - (is_signed ? GA_PRIMITIVE_INT8 : GA_PRIMITIVE_UINT8));
    uint64_t bits = ga_reader_fixed(reader, size);
    uint64_t sign = is_signed ? (uint64_t)1 << (8 * size - 1) : 0;
    value->integer = (int64_t)((bits ^ sign) - sign);
    if (is_signed || value->integer >= 0)
        value->form = GA_VALUE_INTEGER;
    else
        snprintf(text, GA_PRIMITIVE_TEXT_SIZE, "%" PRIu64, bits);
}

void ga_primitive_read(struct ga_reader *reader, enum ga_primitive kind, struct ga_value *value,
                       char text[GA_PRIMITIVE_TEXT_SIZE]) {
    value->form = GA_VALUE_TEXT;
    value->text = text;
    switch (kind) {
    case GA_PRIMITIVE_BOOLEAN:
        value->text = ga_reader_fixed(reader, 1) ? "true" : "false";
        break;
    case GA_PRIMITIVE_CHARACTER:
        read_characters(reader, 1, text);
        break;
    case GA_PRIMITIVE_FLOAT:
    case GA_PRIMITIVE_DOUBLE:
        read_real(reader, kind == GA_PRIMITIVE_FLOAT, value, text);
        break;
    case GA_PRIMITIVE_DECIMAL:
        read_decimal(reader, text);
        break;
    case GA_PRIMITIVE_GUID:
        read_guid(reader, text);
        break;
    case GA_PRIMITIVE_TIME:
        read_time(reader, text);
        break;
    case GA_PRIMITIVE_STRING:
        value->form = GA_VALUE_STRING;
        value->integer = (int64_t)ga_reader_fixed(reader, 4);
        read_characters(reader, (uint64_t)value->integer, text);
        break;
    default:
        read_integer(reader, kind, value, text);
    }
}
