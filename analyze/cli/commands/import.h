/* `genaware import`, for the commands that finish a conversion themselves. */
#ifndef GA_CLI_COMMANDS_IMPORT_H
#define GA_CLI_COMMANDS_IMPORT_H

#include "cli/conversion.h"

/* Leaves the input as it is, and never replaces a file. Shows progress on a terminal. */
bool ga_import_file(const char *input_path, const char *dump_path, struct ga_conversion conversion,
                    struct ga_error *error);

/* Creates DUMP.completed, as the hook does, or says on stderr why it cannot. */
void ga_import_mark_completed(const char *dump_path);

#endif
