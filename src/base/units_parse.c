/* Sizes, times and counts as people type them. */
#include "base/units.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define DIGITS "0123456789"
#define HEX_DIGITS DIGITS "abcdefABCDEF"
#define BLANKS " \t\r\n"

typedef unsigned __int128 wide;

struct unit {
    const char *name;
    uint64_t factor;
};

struct quantity {
    const char *noun;
    const char *examples;
    const struct unit *units; /* ends with a NULL name; "" allows a bare number */
};

static const struct unit size_units[] = {
    {"", 1},
    {"b", 1},
    {"byte", 1},
    {"bytes", 1},
    {"k", 1000},
    {"kb", 1000},
    {"ki", 1U << 10},
    {"kib", 1U << 10},
    {"m", 1000000},
    {"mb", 1000000},
    {"mi", 1U << 20},
    {"mib", 1U << 20},
    {"g", 1000000000},
    {"gb", 1000000000},
    {"gi", 1U << 30},
    {"gib", 1U << 30},
    {"tb", 1000000000000},
    {"tib", 1ULL << 40},
    {NULL, 0},
};
static const struct unit time_units[] = {
    {"us", 1},        {"\u00B5s", 1},  {"\u03BCs", 1},    {"ms", 1000},      {"s", 1000000},
    {"sec", 1000000}, {"m", 60000000}, {"min", 60000000}, {"h", 3600000000}, {NULL, 0},
};
static const struct unit count_units[] = {{"", 1}, {NULL, 0}};

static const struct quantity sizes = {"size", "1500000, 1.5MB, 4MiB or 0x16E360", size_units};
static const struct quantity times = {"time", "500us, 20ms, 10s or 5m", time_units};
static const struct quantity counts = {"whole number", "3, 1_000 or 0x3E8", count_units};

static const struct unit *find_unit(const struct quantity *quantity, const char *name) {
    for (const struct unit *unit = quantity->units; unit->name != NULL; unit++) {
        if (strcasecmp(unit->name, name) == 0)
            return unit;
    }
    return NULL;
}

static bool refuse(const struct quantity *quantity, const char *text, struct ga_error *error) {
    return ga_fail(error, "'%s' is not a %s; write it like %s", text, quantity->noun,
                   quantity->examples);
}

/* True if every comma in the first `length` bytes is followed by exactly three digits. */
static bool commas_group_thousands(const char *text, size_t length) {
    for (size_t i = 0; i < length; i++) {
        if (text[i] == ',' && strspn(text + i + 1, DIGITS) != 3)
            return false;
    }
    return true;
}

/* One comma may be a decimal point or a thousands separator, unless only one reading is whole. */
static bool check_commas(const struct quantity *quantity, const char *text, size_t length,
                         const struct unit *unit, struct ga_error *error) {
    const char *comma = memchr(text, ',', length);
    if (comma == NULL)
        return true;
    bool grouped = commas_group_thousands(text, length);
    bool alone = strcspn(comma + 1, ",.") + (size_t)(comma + 1 - text) >= length &&
                 strcspn(text, ".") >= length;
    if (alone && !(grouped && unit->factor == 1)) {
        int before = (int)(comma - text);
        return ga_fail(error, "'%s' is ambiguous: write %.*s.%s or %.*s%s", text, before, text,
                       comma + 1, before, text, comma + 1);
    }
    return grouped || refuse(quantity, text, error);
}

static bool parse_decimal(const struct quantity *quantity, const char *text, size_t length,
                          const struct unit *unit, uint64_t *value, struct ga_error *error) {
    wide number = 0;
    wide divisor = 1;
    unsigned digits = 0;
    unsigned points = 0;
    for (size_t i = 0; i < length; i++) {
        points += text[i] == '.';
        if (text[i] < '0' || text[i] > '9')
            continue;
        if (++digits > 24)
            return ga_fail(error, "'%s' has too many digits", text);
        number = number * 10 + (unsigned)(text[i] - '0');
        divisor *= points ? 10 : 1;
    }
    if (digits == 0 || points > 1)
        return refuse(quantity, text, error);
    /* `1.500` bytes is either a fraction of a byte or, to some, 1500. */
    if (points && unit->factor == 1 && (number % divisor != 0 || divisor == 1000))
        return refuse(quantity, text, error);
    number = number * unit->factor / divisor;
    if (number > INT64_MAX)
        return ga_fail(error, "'%s' is too large", text);
    *value = (uint64_t)number;
    return true;
}

static bool is_hexadecimal(const char *text) {
    size_t length = strspn(text, HEX_DIGITS);
    return length > 0 && length <= 15 && text[length] == '\0';
}

/* The built-in analysis reads bare numbers as hexadecimal, so people paste them here. */
static bool refuse_bare_hexadecimal(const char *text, struct ga_error *error) {
    uint64_t as_hexadecimal = strtoull(text, NULL, 16);
    size_t mantissa = strspn(text, DIGITS);
    const char *rest = text + mantissa;
    if (mantissa > 0 && (*rest == 'e' || *rest == 'E') && rest[1] != '\0' &&
        strspn(rest + 1, DIGITS) == strlen(rest + 1))
        return ga_fail(error,
                       "'%s' is ambiguous: hexadecimal for %s (write 0x%s), or decimal for "
                       "%.*s x 10^%s (write it out)",
                       text, ga_units_count(as_hexadecimal).text, text, (int)mantissa, text,
                       rest + 1);
    return ga_fail(error, "'%s' is not decimal; if it is hexadecimal for %s, write 0x%s", text,
                   ga_units_count(as_hexadecimal).text, text);
}

/* Drops what surrounds a value in an environment file: blanks, a carriage return, quotes. */
static bool trim(const char *typed, char *text, size_t size) {
    typed += strspn(typed, BLANKS);
    size_t length = strlen(typed);
    while (length > 0 && strchr(BLANKS, typed[length - 1]))
        length--;
    if (length >= 2 && (typed[0] == '"' || typed[0] == '\'') && typed[length - 1] == typed[0]) {
        typed++;
        length -= 2;
    }
    snprintf(text, size, "%.*s", (int)length, typed);
    return length < size;
}

static bool parse(const struct quantity *quantity, const char *typed, uint64_t *value,
                  struct ga_error *error) {
    char text[64];
    if (!trim(typed, text, sizeof text))
        return ga_fail(error, "'%s...' is too long for a %s", text, quantity->noun);
    if (strcmp(text, "0") == 0) {
        *value = 0;
        return true;
    }
    bool takes_bare = find_unit(quantity, "") != NULL;
    if (takes_bare && strncasecmp(text, "0x", 2) == 0 && is_hexadecimal(text + 2)) {
        *value = strtoull(text + 2, NULL, 16);
        return true;
    }
    size_t length = strspn(text, DIGITS "_,.");
    const char *unit_name = text + length + strspn(text + length, BLANKS);
    const struct unit *unit = find_unit(quantity, unit_name);
    if (unit != NULL)
        return check_commas(quantity, text, length, unit, error) &&
               parse_decimal(quantity, text, length, unit, value, error);
    if (takes_bare && is_hexadecimal(text) && strpbrk(text, DIGITS))
        return refuse_bare_hexadecimal(text, error);
    if (length > 0 && *unit_name == '\0')
        return ga_fail(error, "'%s' has no unit: write %sms or %ss", text, text, text);
    return refuse(quantity, text, error);
}

bool ga_units_parse_size(const char *text, uint64_t *bytes, struct ga_error *error) {
    return parse(&sizes, text, bytes, error);
}

bool ga_units_parse_time(const char *text, uint64_t *microseconds, struct ga_error *error) {
    return parse(&times, text, microseconds, error);
}

bool ga_units_parse_count(const char *text, uint64_t *count, struct ga_error *error) {
    return parse(&counts, text, count, error);
}
