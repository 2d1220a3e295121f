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
