#include "format/escape.h"

#include "base/unicode.h"

/* The joiners U+200C and U+200D are left alone: Persian and Indic identifiers need them. */
static bool is_unsafe(uint32_t code) {
    return code < 0x20 || (code >= 0x7F && code <= 0x9F) || code == 0x61C || code == 0x200B ||
           code == 0x200E || code == 0x200F || (code >= 0x2028 && code <= 0x202E) ||
           (code >= 0x2060 && code <= 0x206F) || code == 0xFEFF || code == GA_NOT_UTF8;
}

static void add_visibly(struct ga_text *out, const char *bytes, struct ga_character character) {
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
        struct ga_character character = ga_unicode_decode(bytes + at, length - at);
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
        struct ga_character character = ga_unicode_decode(bytes + at, length - at);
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
        struct ga_character character = ga_unicode_decode(bytes + at, length - at);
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
        struct ga_character character = ga_unicode_decode(bytes + at, length - at);
        if (character.code == '"' || character.code == '\\')
            ga_text_format(out, "\\%c", bytes[at]);
        else if (character.code == '\n')
            ga_text_add(out, "\\n");
        else if (is_unsafe(character.code))
            ga_text_format(out, "\\u%04x", character.code == GA_NOT_UTF8 ? 0xFFFD : character.code);
        else
            ga_text_add_bytes(out, bytes + at, character.length);
        at += character.length;
    }
    ga_text_add(out, "\"");
}

size_t ga_escape_width(const char *escaped) {
    size_t length = strlen(escaped);
    size_t width = 0;
    for (size_t at = 0; at < length;) {
        if (escaped[at] == '\x1b') {
            at += strcspn(escaped + at, "m") + 1;
            continue;
        }
        struct ga_character character = ga_unicode_decode(escaped + at, length - at);
        width += ga_unicode_width(character.code);
        at += character.length;
    }
    return width;
}
