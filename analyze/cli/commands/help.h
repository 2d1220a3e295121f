/* The help, made from the table of commands. Each function gives the exit status. */
#ifndef GA_CLI_COMMANDS_HELP_H
#define GA_CLI_COMMANDS_HELP_H

#include "cli/command.h"

#include <stdio.h>

int ga_help_overview(FILE *stream);
int ga_help_command(const struct ga_command *command);

#endif
