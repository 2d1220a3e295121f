/* What spools and profiles share: a magic, a version, and the form of a text. */
#ifndef GA_INPUT_COMMON_ENCODING_H
#define GA_INPUT_COMMON_ENCODING_H

#include "base/error.h"
#include "base/reader.h"
#include "graph/accounts.h"
#include "input/common/file.h"
#include "spool/format.h"

/* Also true of a file that ends inside the magic, which is then found to be truncated. */
bool ga_encoding_has_magic(const struct ga_input_file *file, const char *magic);

/* Starts `reader` after the magic and the version. Fails only on a version above `newest`; damage
 * is left in the reader. */
bool ga_encoding_begin(const struct ga_input_file *file, const char *magic, uint64_t newest,
                       struct ga_reader *reader, struct ga_error *error);

/* Fails if the reader has a problem. `contents` is what the file holds, such as "profile". */
bool ga_encoding_check(const struct ga_input_file *file, const struct ga_reader *reader,
                       const char *contents, struct ga_error *error);

/* The next text's bytes in place, which may not be UTF-8. Empty after a problem. */
const char *ga_encoding_read_text(struct ga_reader *reader, size_t *length);

/* All of one but its name. */
struct ga_account ga_encoding_read_account(struct ga_reader *reader);

#endif
