#include "render/text/page.h"

#include "base/units.h"
#include "format/escape.h"

#include <stdarg.h>
#include <stdio.h>

enum {
    PROSE_WIDTH = 100
};

__attribute__((format(printf, 2, 0))) static void add_escaped(struct ga_text *out,
                                                              const char *format, va_list values) {
    char *piece;
    if (vasprintf(&piece, format, values) < 0) {
        out->failed = true;
        return;
    }
    ga_escape_terminal(out, piece);
    free(piece);
}

static size_t current_column(const struct ga_page *page) {
    const char *text = ga_text_string(&page->text);
    const char *line_end = memrchr(text, '\n', page->text.bytes.count);
    return ga_escape_width(line_end ? line_end + 1 : text);
}

void ga_page_add(struct ga_page *page, const char *format, ...) {
    va_list values;
    va_start(values, format);
    add_escaped(&page->text, format, values);
    va_end(values);
}

__attribute__((format(printf, 3, 0))) static void
add_styled(struct ga_page *page, enum ga_style style, const char *format, va_list values) {
    static const char *const codes[] = {"0", "1", "2", "1;31", "33"};
    bool coloured = page->colour && style != GA_STYLE_PLAIN;
    if (coloured)
        ga_text_format(&page->text, "\x1b[%sm", codes[style]);
    add_escaped(&page->text, format, values);
    if (coloured)
        ga_text_add(&page->text, "\x1b[0m");
}

void ga_page_styled(struct ga_page *page, enum ga_style style, const char *format, ...) {
    va_list values;
    va_start(values, format);
    add_styled(page, style, format, values);
    va_end(values);
}

void ga_page_heading(struct ga_page *page, const char *format, ...) {
    ga_page_gap(page);
    va_list values;
    va_start(values, format);
    add_styled(page, GA_STYLE_STRONG, format, values);
    va_end(values);
    ga_page_end_line(page);
}

void ga_page_line(struct ga_page *page, const char *format, ...) {
    va_list values;
    va_start(values, format);
    add_escaped(&page->text, format, values);
    va_end(values);
    ga_page_end_line(page);
}

void ga_page_end_line(struct ga_page *page) {
    size_t length = page->text.bytes.count;
    while (length > 0 && page->text.bytes.items[length - 1] == ' ')
        length--;
    ga_text_truncate(&page->text, length);
    ga_text_add(&page->text, "\n");
}

void ga_page_gap(struct ga_page *page) {
    size_t length = page->text.bytes.count;
    if (length > 1 && strcmp(page->text.bytes.items + length - 2, "\n\n") != 0)
        ga_page_end_line(page);
}

void ga_page_trim(struct ga_page *page) {
    if (ga_ends_with(ga_text_string(&page->text), "\n\n"))
        ga_text_truncate(&page->text, page->text.bytes.count - 1);
}

void ga_page_pad(struct ga_page *page, size_t column, size_t least) {
    size_t now = current_column(page);
    size_t spaces = now + least < column ? column - now : least;
    ga_text_format(&page->text, "%*s", (int)spaces, "");
}

static void wrap(struct ga_page *page, size_t indent, struct ga_text *prose) {
    ga_page_pad(page, indent, 0);
    size_t column = current_column(page);
    char *rest = prose->bytes.items;
    for (bool first = true; rest != NULL; first = false) {
        const char *word = strsep(&rest, " ");
        size_t width = ga_escape_width(word);
        if (!first && column + 1 + width > PROSE_WIDTH) {
            ga_page_end_line(page);
            ga_page_pad(page, indent, 0);
            column = indent;
        } else if (!first) {
            ga_text_add(&page->text, " ");
            column++;
        }
        ga_text_add(&page->text, word);
        column += width;
    }
    ga_page_end_line(page);
    page->text.failed |= prose->failed;
}

void ga_page_wrap(struct ga_page *page, size_t indent, const char *format, ...) {
    struct ga_text prose = {0};
    va_list values;
    va_start(values, format);
    add_escaped(&prose, format, values);
    va_end(values);

    wrap(page, indent, &prose);
    ga_text_free(&prose);
}

void ga_page_wrap_page(struct ga_page *page, struct ga_page *line) {
    wrap(page, 0, &line->text);
}

void ga_page_paragraphs(struct ga_page *page, struct ga_text *text) {
    for (char *rest = text->bytes.items; rest != NULL && *rest != '\0';)
        ga_page_wrap(page, 0, "%s", strsep(&rest, "\n"));
    page->text.failed |= text->failed;
    ga_text_free(text);
}

void ga_page_shell_word(struct ga_page *page, const char *word) {
    ga_text_add(&page->text, " ");
    ga_escape_shell_visibly(&page->text, word);
}

void ga_page_command(struct ga_page *page, const char *command, const char *path,
                     const char *operand_or_null) {
    ga_page_add(page, "genaware %s", command);
    if (path[0] == '-' || (operand_or_null != NULL && operand_or_null[0] == '-'))
        ga_page_add(page, " --");
    ga_page_shell_word(page, path);
    if (operand_or_null != NULL)
        ga_page_shell_word(page, operand_or_null);
    ga_page_end_line(page);
}

void ga_page_count(struct ga_page *page, uint64_t count, const char *noun) {
    ga_page_add(page, "%s %s%s", ga_units_count(count).text, noun, count == 1 ? "" : "s");
}

struct ga_percent ga_page_percent(uint64_t part, uint64_t whole) {
    if (part >= whole)
        return whole == 0 ? (struct ga_percent){"0%"} : (struct ga_percent){"100%"};
    unsigned rounded = (unsigned)(100.0 * (double)part / (double)whole + 0.5);
    if (rounded == 0 && part > 0)
        return (struct ga_percent){"<1%"};
    if (rounded == 100)
        return (struct ga_percent){">99%"};
    struct ga_percent percent;
    snprintf(percent.text, sizeof percent.text, "%u%%", rounded);
    return percent;
}

void ga_page_free(struct ga_page *page) {
    ga_text_free(&page->text);
}
