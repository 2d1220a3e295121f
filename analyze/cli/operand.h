/* A file that was given to a command that reads dumps. Any other heap file is converted first,
 * to a file with no name in TMPDIR, so nothing is left behind however the program ends. */
#ifndef GA_CLI_OPERAND_H
#define GA_CLI_OPERAND_H

#include "cli/command.h"
#include "query/open.h"
#include "store/sqlite/atomic_file_vfs.h"

/* It must stay where it is until it is closed. */
struct ga_operand {
    struct ga_source source;
    struct ga_dump dump; /* after ga_operand_open */
    struct ga_atomic_file converted;
    struct ga_atomic_file_vfs vfs;
    struct ga_error problem;
};

/* Sets the source to an operand. What cannot be converted fails when it is opened as a dump, so a
 * command may take other kinds of file too. With `only_collections`, a trace needs no heap in it.
 */
void ga_operand_convert(struct ga_operand *operand, const struct ga_arguments *arguments,
                        size_t index, bool only_collections);

/* Says so on stderr if the file is a dump that holds values, or a folder with one.
 * ga_operand_convert does this too. */
void ga_operand_tell_of_values(const char *path);

/* For the commands whose output has no place for a dump's warnings. The second converts and opens,
 * and both say on stderr what the dump's input had lost. */
bool ga_operand_tell_losses(struct ga_operand *operand, struct ga_error *error);
bool ga_operand_open(struct ga_operand *operand, const struct ga_arguments *arguments, size_t index,
                     struct ga_error *error);

void ga_operand_close(struct ga_operand *operand);

#endif
