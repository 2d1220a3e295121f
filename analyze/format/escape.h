/* Untrusted text, made safe for each place that it is written to. */
#ifndef GA_FORMAT_ESCAPE_H
#define GA_FORMAT_ESCAPE_H

#include "base/text.h"

/* For a terminal. Control characters, invisible ones, those that change the direction of text, and
 * bytes that are not UTF-8 become `\n`, `\x1b` or `\u202e`. */
void ga_escape_terminal(struct ga_text *out, const char *string);
void ga_escape_terminal_bytes(struct ga_text *out, const char *bytes, size_t length);

/* One word of a shell line, quoted only where it must be. The first keeps every byte, for any POSIX
 * shell. The second is for people to paste: it is safe on a terminal too, by way of $'...'. */
void ga_escape_shell(struct ga_text *out, const char *word);
void ga_escape_shell_visibly(struct ga_text *out, const char *word);

/* A CSV cell of text. One that a spreadsheet would take for a formula gets a leading apostrophe.
 * Line breaks and tabs stay; other control characters are escaped as for a terminal. */
void ga_escape_csv(struct ga_text *out, const char *bytes, size_t length);

/* A JSON string with its quotes, safe on a terminal too. Bytes that are not UTF-8 become U+FFFD. */
void ga_escape_json(struct ga_text *out, const char *bytes, size_t length);

/* The terminal columns that escaped text takes. Colour sequences take none. */
size_t ga_escape_width(const char *escaped);

#endif
