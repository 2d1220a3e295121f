/* For the commands whose output has no place for a dump's warnings. */
#ifndef GA_CLI_LOSSES_H
#define GA_CLI_LOSSES_H

#include "query/open.h"

/* Says on stderr what the dump's input had lost. */
bool ga_losses_print(const struct ga_dump *dump, struct ga_error *error);

/* ga_dump_open, and then that. */
bool ga_losses_open(const char *path, struct ga_dump *dump, struct ga_error *error);

#endif
