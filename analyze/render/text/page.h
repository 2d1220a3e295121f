/* Text for a terminal, under construction. Whatever is added is escaped, so no name can reach the
 * terminal as anything but text; line ends and colours have calls of their own. */
#ifndef GA_RENDER_TEXT_PAGE_H
#define GA_RENDER_TEXT_PAGE_H

#include "base/text.h"

#include <stdint.h>

enum ga_style {
    GA_STYLE_PLAIN,
    GA_STYLE_STRONG,
    GA_STYLE_FAINT,
    GA_STYLE_ALERT,
    GA_STYLE_WARNING
};

struct ga_page {
    struct ga_text text; /* `text.failed` tells of any lack of memory on the way */
    bool colour;
    bool unicode; /* charts may use block characters */
};

void ga_page_add(struct ga_page *page, const char *format, ...) GA_PRINTF(2);
void ga_page_styled(struct ga_page *page, enum ga_style style, const char *format, ...)
    GA_PRINTF(3);

/* Adds text and ends the line. */
void ga_page_line(struct ga_page *page, const char *format, ...) GA_PRINTF(2);
void ga_page_end_line(struct ga_page *page);

/* A strong line, after a gap. */
void ga_page_heading(struct ga_page *page, const char *format, ...) GA_PRINTF(2);

/* Leaves one empty line before what follows, unless the page is empty. */
void ga_page_gap(struct ga_page *page);

/* Takes back a gap that nothing followed. */
void ga_page_trim(struct ga_page *page);

/* Adds spaces up to a column, and at least `least` of them. */
void ga_page_pad(struct ga_page *page, size_t column, size_t least);

/* Adds prose and ends the line, breaking at spaces. Further lines start at `indent`. */
void ga_page_wrap(struct ga_page *page, size_t indent, const char *format, ...) GA_PRINTF(3);

/* The same for a line that is a page of its own, and so is escaped already. */
void ga_page_wrap_page(struct ga_page *page, struct ga_page *line);

/* Adds each line of a text as a paragraph, and frees the text. */
void ga_page_paragraphs(struct ga_page *page, struct ga_text *text);

/* Adds a space and one word of a command that can be pasted into a shell. */
void ga_page_shell_word(struct ga_page *page, const char *word);

/* Adds "genaware COMMAND PATH [OPERAND]", fit to paste into a shell, and ends the line. */
void ga_page_command(struct ga_page *page, const char *command, const char *path,
                     const char *operand_or_null);

/* "1 object", "2,001 objects". */
void ga_page_count(struct ga_page *page, uint64_t count, const char *noun);

/* "53%"; "<1%" and ">99%" rather than a misleading 0 or 100. */
struct ga_percent {
    char text[8];
};
struct ga_percent ga_page_percent(uint64_t part, uint64_t whole);

void ga_page_free(struct ga_page *page);

#endif
