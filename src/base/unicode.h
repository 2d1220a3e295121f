/* Characters of UTF-8 text. Nothing here depends on the user's locale. */
#ifndef GA_BASE_UNICODE_H
#define GA_BASE_UNICODE_H

#include <stddef.h>
#include <stdint.h>

#define GA_NOT_UTF8 UINT32_MAX

struct ga_character {
    uint32_t code; /* or GA_NOT_UTF8, for one byte */
    size_t length;
};

/* The first character of at least one byte. */
struct ga_character ga_unicode_decode(const char *bytes, size_t available);

/* Where the character that has this byte starts: the place to cut a text short. */
size_t ga_unicode_character_start(const char *text, size_t offset);

/* Each writes valid UTF-8 and a NUL, with U+FFFD for what is not a character. `text` needs three
 * bytes for each unit or byte, and one more. UTF-16 ends early at a zero unit. */
void ga_unicode_from_utf16(const uint16_t *units, size_t count, char *text);
void ga_unicode_repair(const char *bytes, size_t length, char *text);

/* The columns that a character takes on a terminal, and its lower case. These two are for one
 * thread only. Where libc has no C.UTF-8 locale, they know only ASCII. */
size_t ga_unicode_width(uint32_t code);
uint32_t ga_unicode_lower(uint32_t code);

#endif
