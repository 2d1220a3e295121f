/* Writes a result to the file that a flag names, as --html and --pprof do. */
#ifndef GA_CLI_SAVE_H
#define GA_CLI_SAVE_H

#include "base/text.h"
#include "cli/command.h"

/* Frees the bytes, and gives the exit status. "-" is the standard output. A capture is never
 * overwritten, and a failure leaves an existing file as it was. */
int ga_save_result(const struct ga_arguments *arguments, const char *flag, struct ga_text *result);

/* The same, without the message that names the file. */
int ga_save_quietly(const struct ga_arguments *arguments, const char *flag, struct ga_text *result);

#endif
