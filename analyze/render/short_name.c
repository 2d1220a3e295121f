#include "render/short_name.h"

#include "base/unicode.h"
#include "format/escape.h"

#define ASYNC_ENDING " (state machine)>"
#define ELLIPSIS "..."

/* How much stays of a dotted name, outside type arguments. */
enum keep {
    KEEP_NAME,
    KEEP_CLASS,
    KEEP_ALL
};

/* Where the last `parts` parts of a dotted name start. The dot of ".ctor" belongs to its part. */
static size_t tail_start(const char *word, size_t length, unsigned parts) {
    for (size_t at = length; at > 1; at--) {
        if (word[at - 1] == '.' && word[at - 2] != '.' && at < length && --parts == 0)
            return at;
    }
    return 0;
}

static void shorten(struct ga_page *page, const char *name, enum keep keep) {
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
        bool ends_member = keep == KEEP_CLASS && depth == 0 && *after != '<' && *after != '+';
        unsigned parts = ends_member || ga_starts_with(after, " (") ? 2 : 1;
        /* A C variable's path, "config.cache.head", has no namespace to leave out. */
        continues |=
            strcspn(name, "ABCDEFGHIJKLMNOPQRSTUVWXYZ") >= length && *name >= 'a' && *name <= 'z';
        size_t start =
            continues || (keep == KEEP_ALL && depth == 0) ? 0 : tail_start(name, length, parts);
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
        shorten(page, type, KEEP_NAME);
        return;
    }
    struct ga_text method = {0};
    ga_text_add_bytes(&method, rest, strlen(rest) - strlen(ASYNC_ENDING));
    ga_page_add(page, "async ");
    shorten(page, ga_text_string(&method), KEEP_CLASS);
    page->text.failed |= method.failed;
    ga_text_free(&method);
}

void ga_short_member(struct ga_page *page, const char *member) {
    shorten(page, member, KEEP_CLASS);
}

static void drop_arguments(struct ga_text *text) {
    size_t kept = 0;
    size_t depth = 0;
    for (size_t at = 0; at < text->bytes.count; at++) {
        char letter = text->bytes.items[at];
        depth -= letter == '>' && depth > 0;
        if (depth == 0)
            text->bytes.items[kept++] = letter;
        depth += letter == '<';
    }
    ga_text_truncate(text, kept);
}

static void cut(struct ga_text *text, size_t columns) {
    size_t length = 0;
    for (size_t width = strlen(ELLIPSIS); length < text->bytes.count;) {
        struct ga_character next =
            ga_unicode_decode(text->bytes.items + length, text->bytes.count - length);
        width += ga_unicode_width(next.code);
        if (width > columns)
            break;
        length += next.length;
    }
    ga_text_truncate(text, length);
    ga_text_add(text, ELLIPSIS);
}

/* What is left out of "FIELD as COLLECTION -> SUBJECT". Each includes those before it. */
enum loss {
    NOTHING,
    INNER_NAMESPACES, /* of type arguments and of the collection */
    FIELD_NAMESPACE,
    ARGUMENTS,
    SUBJECT_NAMESPACE,
};

static void write_holder(struct ga_page *page, const char *holder, enum loss loss) {
    const char *arrow = strstr(holder, " -> ");
    const char *subject = arrow ? arrow : holder + strlen(holder);
    const char *as = strstr(holder, " as ");
    const char *collection = as != NULL && as < subject ? as : subject;
    char *field_name = strndup(holder, (size_t)(collection - holder));
    char *collection_name = strndup(collection, (size_t)(subject - collection));
    page->text.failed |= field_name == NULL || collection_name == NULL;
    if (loss == NOTHING || page->text.failed) {
        ga_page_add(page, "%s", holder);
    } else {
        shorten(page, field_name, loss < FIELD_NAMESPACE ? KEEP_ALL : KEEP_CLASS);
        shorten(page, collection_name, KEEP_NAME);
        shorten(page, subject, loss < SUBJECT_NAMESPACE ? KEEP_ALL : KEEP_CLASS);
    }
    if (loss >= ARGUMENTS)
        drop_arguments(&page->text);
    free(field_name);
    free(collection_name);
}

void ga_short_holder(struct ga_page *page, const char *holder, size_t columns) {
    struct ga_page name = {0};
    bool fits = false;
    for (enum loss loss = NOTHING; !fits && loss <= SUBJECT_NAMESPACE; loss++) {
        ga_text_truncate(&name.text, 0);
        write_holder(&name, holder, loss);
        fits = ga_escape_width(ga_text_string(&name.text)) <= columns;
    }
    if (!fits)
        cut(&name.text, columns);
    ga_page_styled(page, GA_STYLE_STRONG, "%s", ga_text_string(&name.text));
    page->text.failed |= name.text.failed;
    ga_page_free(&name);
}
