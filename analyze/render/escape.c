#include "render/escape.h"

#include <locale.h>
#include <stdint.h>
#include <wchar.h>

#define NOT_UTF8 UINT32_MAX

struct character {
    uint32_t code; /* or NOT_UTF8, for one byte */
    size_t length;
};

static struct character decode(const char *bytes, size_t available) {
    static const uint32_t smallest[] = {0, 0, 0x80, 0x800, 0x10000};
    const struct character invalid = {NOT_UTF8, 1};
    uint32_t code = (uint8_t)bytes[0];
    if (code < 0x80)
        return (struct character){code, 1};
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
    return (struct character){code, length};
}

/* The joiners U+200C and U+200D are left alone: Persian and Indic identifiers need them. */
static bool is_unsafe(uint32_t code) {
    return code < 0x20 || (code >= 0x7F && code <= 0x9F) || code == 0x61C || code == 0x200B ||
           code == 0x200E || code == 0x200F || (code >= 0x2028 && code <= 0x202E) ||
           (code >= 0x2060 && code <= 0x206F) || code == 0xFEFF || code == NOT_UTF8;
}

static void add_visibly(struct ga_text *out, const char *bytes, struct character character) {
    if (!is_unsafe(character.code))
        ga_text_add_bytes(out, bytes, character.length);
    else if (character.code == '\n')
        ga_text_add(out, "\\n");
    else if (character.code == '\t')
        ga_text_add(out, "\\t");
    else if (character.length == 1)
        ga_text_format(out, "\\x%02x", (uint8_t)bytes[0]);
    else
        ga_text_format(out, "\\u%04x", character.code);
}

void ga_escape_terminal_bytes(struct ga_text *out, const char *bytes, size_t length) {
    for (size_t at = 0; at < length;) {
        struct character character = decode(bytes + at, length - at);
        add_visibly(out, bytes + at, character);
        at += character.length;
    }
}

void ga_escape_terminal(struct ga_text *out, const char *string) {
    ga_escape_terminal_bytes(out, string, strlen(string));
}

void ga_escape_shell(struct ga_text *out, const char *word) {
    static const char plain[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
                                "0123456789_-+.,/:@%=";
    if (*word != '\0' && *word != '=' && word[strspn(word, plain)] == '\0') {
        ga_text_add(out, word);
        return;
    }
    ga_text_add(out, "'");
    for (; *word != '\0'; word++) {
        if (*word == '\'')
            ga_text_add(out, "'\\''");
        else
            ga_text_add_bytes(out, word, 1);
    }
    ga_text_add(out, "'");
}

static bool has_unsafe(const char *bytes, size_t length) {
    for (size_t at = 0; at < length;) {
        struct character character = decode(bytes + at, length - at);
        if (is_unsafe(character.code))
            return true;
        at += character.length;
    }
    return false;
}

void ga_escape_shell_visibly(struct ga_text *out, const char *word) {
    if (!has_unsafe(word, strlen(word))) {
        ga_escape_shell(out, word);
        return;
    }
    /* The quote is escaped by number too, so that a shell without $'...' still sees one word. */
    ga_text_add(out, "$'");
    for (; *word != '\0'; word++) {
        uint8_t byte = (uint8_t)*word;
        if (byte < 0x20 || byte >= 0x7F || strchr("'\\!", byte) != NULL)
            ga_text_format(out, "\\%03o", byte);
        else
            ga_text_add_bytes(out, word, 1);
    }
    ga_text_add(out, "'");
}

static bool is_one_of(char byte, const char *set) {
    return byte != '\0' && strchr(set, byte) != NULL;
}

void ga_escape_csv(struct ga_text *out, const char *bytes, size_t length) {
    /* Empty text is quoted to tell it from NULL. Some spreadsheets split at ';' and tabs. */
    bool quoted = length == 0;
    for (size_t at = 0; at < length; at++)
        quoted = quoted || is_one_of(bytes[at], "\",;\t\n");
    size_t first = 0;
    while (first < length && is_one_of(bytes[first], " \t\n"))
        first++;

    ga_text_add(out, quoted ? "\"" : "");
    if (first < length && is_one_of(bytes[first], "=+-@"))
        ga_text_add(out, "'");
    for (size_t at = 0; at < length;) {
        struct character character = decode(bytes + at, length - at);
        if (character.code == '"')
            ga_text_add(out, "\"\"");
        else if (character.code == '\n' || character.code == '\t')
            ga_text_add_bytes(out, bytes + at, 1);
        else
            add_visibly(out, bytes + at, character);
        at += character.length;
    }
    ga_text_add(out, quoted ? "\"" : "");
}

void ga_escape_json(struct ga_text *out, const char *bytes, size_t length) {
    ga_text_add(out, "\"");
    for (size_t at = 0; at < length;) {
        struct character character = decode(bytes + at, length - at);
        if (character.code == '"' || character.code == '\\')
            ga_text_format(out, "\\%c", bytes[at]);
        else if (character.code == '\n')
            ga_text_add(out, "\\n");
        else if (is_unsafe(character.code))
            ga_text_format(out, "\\u%04x", character.code == NOT_UTF8 ? 0xFFFD : character.code);
        else
            ga_text_add_bytes(out, bytes + at, character.length);
        at += character.length;
    }
    ga_text_add(out, "\"");
}

/* Output is UTF-8 whatever the user's locale is, so widths come from a UTF-8 locale of our own. */
static size_t width_of(uint32_t code) {
    static locale_t utf8;
    static bool tried;
    if (code < 0x80 || code == NOT_UTF8)
        return 1;
    if (!tried)
        utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0);
    tried = true;
    if (utf8 == (locale_t)0)
        return 1;
    locale_t previous = uselocale(utf8);
    int width = wcwidth((wchar_t)code);
    uselocale(previous);
    return width < 0 ? 1 : (size_t)width;
}

size_t ga_escape_width(const char *escaped) {
    size_t length = strlen(escaped);
    size_t width = 0;
    for (size_t at = 0; at < length;) {
        if (escaped[at] == '\x1b') {
            at += strcspn(escaped + at, "m") + 1;
            continue;
        }
        struct character character = decode(escaped + at, length - at);
        width += width_of(character.code);
        at += character.length;
    }
    return width;
}
