/* The strings of .nettrace and .gcdump files, and the words for damage to one. */
#ifndef GA_INPUT_COMMON_FOREIGN_TEXT_H
#define GA_INPUT_COMMON_FOREIGN_TEXT_H

#include "base/reader.h"
#include "input/common/file.h"

#define GA_FOREIGN_TEXT_MAX 2048

/* Valid UTF-8. The characters past GA_FOREIGN_TEXT_MAX are read and left out. */
struct ga_foreign_text {
    char bytes[3 * GA_FOREIGN_TEXT_MAX + 1];
};

/* UTF-16 that ends with a zero. */
void ga_foreign_read_utf16(struct ga_reader *reader, struct ga_foreign_text *text);

/* A varint for the number of bytes, and UTF-8. */
void ga_foreign_read_utf8(struct ga_reader *reader, struct ga_foreign_text *text);

/* FastSerialization's: the number of UTF-16 units, or -1, and each unit in 1 to 3 bytes. */
void ga_foreign_read_counted(struct ga_reader *reader, struct ga_foreign_text *text);

/* Takes the next bytes, and gives a cursor over them that keeps the file's positions. */
struct ga_reader ga_foreign_read_part(struct ga_reader *reader, uint64_t length);

struct ga_damage {
    char text[160];
};

/* "is truncated at byte 100", or "is damaged at byte 100 (why)". */
struct ga_damage ga_foreign_damage(const struct ga_input_file *file, const char *problem,
                                   size_t offset);

#endif
