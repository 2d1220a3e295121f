#include "render/short_name.h"

/* Where the last `parts` parts of a dotted name start. The dot of ".ctor" belongs to its part. */
static size_t tail_start(const char *word, size_t length, unsigned parts) {
    for (size_t at = length; at > 1; at--) {
        if (word[at - 1] == '.' && word[at - 2] != '.' && at < length && --parts == 0)
            return at;
    }
    return 0;
}

static void shorten(struct ga_page *page, const char *name, bool is_member) {
    size_t depth = 0;
    bool continues = false; /* the word follows an outer type, so it has no namespace */
    while (*name != '\0') {
        size_t length = strcspn(name, " <>[](),+");
        const char *after = name + length;
        if (length == 0) {
            depth += *name == '<';
            depth -= *name == '>' && depth > 0;
            continues = *name == '+' || *name == '>';
            ga_page_add(page, "%c", *name++);
            continue;
        }
        bool ends_member = is_member && depth == 0 && *after != '<' && *after != '+';
        unsigned parts = ends_member || ga_starts_with(after, " (") ? 2 : 1;
        size_t start = continues ? 0 : tail_start(name, length, parts);
        ga_page_add(page, "%.*s", (int)(length - start), name + start);
        name = after;
    }
}

void ga_short_type(struct ga_page *page, const char *type) {
    shorten(page, type, false);
}

void ga_short_member(struct ga_page *page, const char *member) {
    shorten(page, member, true);
}
