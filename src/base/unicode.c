#include "base/unicode.h"

#include <locale.h>
#include <stdbool.h>
#include <wchar.h>
#include <wctype.h>

struct ga_character ga_unicode_decode(const char *bytes, size_t available) {
    static const uint32_t smallest[] = {0, 0, 0x80, 0x800, 0x10000};
    const struct ga_character invalid = {GA_NOT_UTF8, 1};
    uint32_t code = (uint8_t)bytes[0];
    if (code < 0x80)
        return (struct ga_character){code, 1};
    size_t length = code >= 0xF0 ? 4 : code >= 0xE0 ? 3 : 2;
    if (code < 0xC0 || code > 0xF4 || length > available)
        return invalid;
    code &= 0x7FU >> length;
    for (size_t i = 1; i < length; i++) {
        if (((uint8_t)bytes[i] & 0xC0) != 0x80)
            return invalid;
        code = code << 6 | ((uint8_t)bytes[i] & 0x3F);
    }
    if (code < smallest[length] || code > 0x10FFFF || (code >= 0xD800 && code <= 0xDFFF))
        return invalid;
    return (struct ga_character){code, length};
}

size_t ga_unicode_character_start(const char *text, size_t offset) {
    while (offset > 0 && (text[offset] & 0xC0) == 0x80)
        offset--;
    return offset;
}

static locale_t utf8_locale(void) {
    static locale_t utf8;
    static bool tried;
    if (!tried)
        utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0);
    tried = true;
    return utf8;
}

size_t ga_unicode_width(uint32_t code) {
    if (code < 0x80 || code == GA_NOT_UTF8 || !utf8_locale())
        return 1;
    locale_t previous = uselocale(utf8_locale());
    int width = wcwidth((wchar_t)code);
    uselocale(previous);
    return width < 0 ? 1 : (size_t)width;
}

uint32_t ga_unicode_lower(uint32_t code) {
    if (code < 0x80)
        return code >= 'A' && code <= 'Z' ? code - 'A' + 'a' : code;
    return code != GA_NOT_UTF8 && utf8_locale() ? towlower_l(code, utf8_locale()) : code;
}

static size_t encode(uint32_t code, char *out) {
    static const uint8_t leads[] = {0, 0, 0xC0, 0xE0, 0xF0};
    size_t length = code < 0x80 ? 1 : code < 0x800 ? 2 : code < 0x10000 ? 3 : 4;
    for (size_t i = length - 1; i > 0; i--, code >>= 6)
        out[i] = (char)(0x80 | (code & 0x3F));
    out[0] = (char)(leads[length] | code);
    return length;
}

void ga_unicode_from_utf16(const uint16_t *units, size_t count, char *text) {
    for (size_t i = 0; i < count && units[i] != 0; i++) {
        uint32_t code = units[i];
        if (code >> 10 == 0x36 && i + 1 < count && units[i + 1] >> 10 == 0x37)
            code = 0x10000 + ((code & 0x3FF) << 10 | (units[++i] & 0x3FFU));
        text += encode(code >> 11 == 0x1B ? 0xFFFD : code, text);
    }
    *text = '\0';
}

void ga_unicode_repair(const char *bytes, size_t length, char *text) {
    for (size_t i = 0; i < length;) {
        struct ga_character character = ga_unicode_decode(bytes + i, length - i);
        text += encode(
            character.code == GA_NOT_UTF8 || character.code == 0 ? 0xFFFD : character.code, text);
        i += character.length;
    }
    *text = '\0';
}
