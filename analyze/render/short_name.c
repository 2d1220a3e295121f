#include "render/short_name.h"

#define ASYNC_ENDING " (state machine)>"
#define ARGUMENTS_MAX 100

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
        /* A C variable's path, "config.cache.head", has no namespace to leave out. */
        continues |=
            strcspn(name, "ABCDEFGHIJKLMNOPQRSTUVWXYZ") >= length && *name >= 'a' && *name <= 'z';
        size_t start = continues ? 0 : tail_start(name, length, parts);
        ga_page_add(page, "%.*s", (int)(length - start), name + start);
        name = after;
    }
}

/* The method whose running call this type is, with the rest of the type's name; or NULL. */
static const char *async_method(const char *type) {
    static const char box[] = "StateMachineBox<";
    const char *found = strstr(type, box);
    bool is_box = ga_starts_with(type, "System.Runtime.CompilerServices.Async") ||
                  ga_starts_with(type, "System.Runtime.CompilerServices.PoolingAsync");
    return found != NULL && is_box && ga_ends_with(type, ASYNC_ENDING) ? found + strlen(box) : NULL;
}

void ga_short_type(struct ga_page *page, const char *type) {
    const char *rest = async_method(type);
    if (rest == NULL) {
        shorten(page, type, false);
        return;
    }
    struct ga_text method = {0};
    ga_text_add_bytes(&method, rest, strlen(rest) - strlen(ASYNC_ENDING));
    ga_page_add(page, "async ");
    shorten(page, ga_text_string(&method), true);
    page->text.failed |= method.failed;
    ga_text_free(&method);
}

void ga_short_member(struct ga_page *page, const char *member) {
    shorten(page, member, true);
}

void ga_short_holder(struct ga_text *text, const char *holder) {
    size_t depth = 0;
    size_t opened = 0;
    for (; *holder != '\0'; holder++) {
        if (*holder == '>' && depth > 0 && --depth == 0 &&
            text->bytes.count > opened + ARGUMENTS_MAX) {
            ga_text_truncate(text, opened);
            ga_text_add(text, "...");
        }
        ga_text_add_bytes(text, holder, 1);
        if (*holder == '<' && depth++ == 0)
            opened = text->bytes.count;
    }
}
