/* Results go to stdout, and messages to stderr. */
#ifndef GA_CLI_OUTPUT_H
#define GA_CLI_OUTPUT_H

#include "cli/command.h"
#include "graph/warning.h"
#include "render/text/page.h"

#include <stdio.h>

/* One line on stderr, after "genaware: ". It is escaped, so it may hold any name. */
void ga_output_message(const char *format, ...) GA_PRINTF(1);

/* Each prints the message and gives its exit status: `return ga_output_failure(&error)`. */
int ga_output_failure(const struct ga_error *error);
int ga_output_usage(const struct ga_command *command_or_null, const char *format, ...) GA_PRINTF(2);
int ga_output_no_memory(void);

/* An empty page, in colour if the stream is a terminal and the user has not said no. */
struct ga_page ga_output_page(FILE *stream);

/* Writes the text and frees it. Gives GA_EXIT_FAILED if memory ran out while it was built. */
int ga_output_write(FILE *stream, struct ga_text *text);

/* Flushes stdout, and gives `status` unless something could not be written. A reader that has left
 * a pipe is no failure. */
int ga_output_finish(int status);

/* A message for each of the warnings that is a loss. */
void ga_output_losses(const ga_warning_list *warnings);

#endif
