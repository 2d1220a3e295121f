#include "query/objects/type_search.h"

#include "base/spelling.h"
#include "base/text.h"
#include "base/unicode.h"

#include <stdio.h>

/* Higher is better. */
enum fit {
    FIT_NONE,
    FIT_CONTAINS,
    FIT_MISSPELT,
    FIT_WITHOUT_ARGUMENTS,
    FIT_ANY_CASE,
    FIT_SAME_CASE,
    FIT_WHOLE_NAME,
    FIT_EXACT
};

/* A name as characters, without blanks, and with '.' for the '+' of a nested type. */
typedef GA_ARRAY(uint32_t) letters;

static const char *const keywords[][2] = {
    {"bool", "Boolean"},   {"byte", "Byte"},     {"sbyte", "SByte"},   {"char", "Char"},
    {"short", "Int16"},    {"ushort", "UInt16"}, {"int", "Int32"},     {"uint", "UInt32"},
    {"long", "Int64"},     {"ulong", "UInt64"},  {"nint", "IntPtr"},   {"nuint", "UIntPtr"},
    {"float", "Single"},   {"double", "Double"}, {"string", "String"}, {"object", "Object"},
    {"decimal", "Decimal"}};

static void add_word(struct ga_text *out, const char *word, size_t length) {
    for (size_t i = 0; i < GA_COUNT_OF(keywords); i++) {
        if (strlen(keywords[i][0]) == length && strncmp(keywords[i][0], word, length) == 0) {
            ga_text_format(out, "System.%s", keywords[i][1]);
            return;
        }
    }
    ga_text_add_bytes(out, word, length);
}

/* Spells keywords out, and drops arguments that say nothing: List`1, Dictionary<,> and List<T>. */
static void expand(struct ga_text *out, const char *typed) {
    while (*typed != '\0') {
        size_t length = strcspn(typed, "<>[](), `");
        if (length > 0) {
            add_word(out, typed, length);
            typed += length;
        } else if (*typed == '`') {
            typed += 1 + strspn(typed + 1, "0123456789");
        } else if (*typed == '<' && typed[1 + strspn(typed + 1, "T, ")] == '>') {
            typed = strchr(typed, '>') + 1;
        } else {
            ga_text_add_bytes(out, typed++, 1);
        }
    }
}

static bool spell(letters *out, const char *name) {
    out->count = 0;
    for (size_t left = strlen(name); left > 0;) {
        struct ga_character character = ga_unicode_decode(name, left);
        if (*name != ' ' && !ga_array_push(out, *name == '+' ? '.' : character.code))
            return false;
        name += character.length;
        left -= character.length;
    }
    return true;
}

/* Where the generic argument that ends at `end` starts. */
static size_t argument_start(const letters *name, size_t end, bool whole_list) {
    for (size_t depth = 0; end > 0; end--) {
        uint32_t letter = name->items[end - 1];
        if (depth == 0 && (letter == '<' || (letter == ',' && !whole_list)))
            break;
        if (letter == '>' || letter == ']')
            depth++;
        else if (depth > 0 && (letter == '<' || letter == '['))
            depth--;
    }
    return end;
}

/* Compares from the end, since what users leave out of a name is its start. */
static enum fit compare(const letters *typed, const letters *name) {
    enum fit fit = FIT_WHOLE_NAME;
    size_t at = name->count;
    for (size_t left = typed->count; left > 0;) {
        if (at == 0)
            return FIT_NONE;
        uint32_t wanted = typed->items[left - 1];
        uint32_t found = name->items[at - 1];
        enum fit step = FIT_WHOLE_NAME;
        if (found == '>' && wanted != '>') {
            at = argument_start(name, at - 1, true);
            at -= at > 0;
            step = FIT_WITHOUT_ARGUMENTS;
        } else if (found == '.' && (wanted == '<' || wanted == ',')) {
            at = argument_start(name, at, false);
        } else if (ga_unicode_lower(found) == ga_unicode_lower(wanted)) {
            step = found == wanted ? FIT_WHOLE_NAME : FIT_ANY_CASE;
            at--;
            left--;
        } else {
            return FIT_NONE;
        }
        fit = step < fit ? step : fit;
    }
    if (at == 0)
        return fit;
    if (name->items[at - 1] != '.')
        return FIT_NONE;
    return fit < FIT_SAME_CASE ? fit : FIT_SAME_CASE;
}

/* The name without namespace, outer types, generic arguments and brackets. */
static void simple_name(const char *name, char *out, size_t size) {
    const char *start = name;
    size_t depth = 0;
    for (; *name != '\0'; name++) {
        depth += *name == '<';
        depth -= *name == '>' && depth > 0;
        if (depth == 0 && (*name == '.' || *name == '+'))
            start = name + 1;
    }
    snprintf(out, size, "%.*s", (int)strcspn(start, "<[ "), start);
}

static enum fit nearness(const char *typed, const char *name) {
    char simple_typed[128];
    char simple[128];
    simple_name(typed, simple_typed, sizeof simple_typed);
    simple_name(name, simple, sizeof simple);
    if (*simple_typed == '\0')
        return FIT_NONE;
    if (ga_spelling_distance(simple_typed, simple) != SIZE_MAX)
        return FIT_MISSPELT;
    return strcasestr(name, simple_typed) != NULL ? FIT_CONTAINS : FIT_NONE;
}

/* "session" stands for a C type "struct session". */
static bool is_tag_of(const char *typed, const char *name) {
    return (ga_starts_with(name, "struct ") || ga_starts_with(name, "union ")) &&
           strcasecmp(typed, strchr(name, ' ') + 1) == 0;
}

bool ga_type_search(const struct ga_type_list *list, const char *typed,
                    struct ga_type_matches *matches) {
    struct ga_text expanded = {0};
    letters wanted = {0};
    letters name = {0};
    expand(&expanded, typed);
    bool ok = !expanded.failed && spell(&wanted, ga_text_string(&expanded));

    enum fit best = FIT_NONE;
    for (size_t i = 0; ok && i < list->types.count; i++) {
        const struct ga_type_total *type = &list->types.items[i];
        ok = spell(&name, type->name);
        enum fit fit = strcmp(typed, type->name) == 0 ? FIT_EXACT : compare(&wanted, &name);
        if (fit == FIT_NONE && is_tag_of(typed, type->name))
            fit = FIT_SAME_CASE;
        if (fit == FIT_NONE && best <= FIT_MISSPELT)
            fit = nearness(ga_text_string(&expanded), type->name);
        if (fit > best) {
            best = fit;
            matches->types.count = 0;
        }
        if (fit == best && fit != FIT_NONE)
            ok = ok && ga_array_push(&matches->types, type);
    }
    matches->only_near = best <= FIT_MISSPELT;
    ga_text_free(&expanded);
    ga_array_free(&wanted);
    ga_array_free(&name);
    return ok;
}
