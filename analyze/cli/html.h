/* The flag --html. */
#ifndef GA_CLI_HTML_H
#define GA_CLI_HTML_H

#include "base/text.h"
#include "cli/command.h"

#define GA_OPTION_HTML                                                                             \
    { .name = "html", .value = "FILE", .help = "write a self-contained page for a browser" }

/* Writes the page where the flag says, frees it, and gives the exit status. A failure leaves an
 * existing file as it was. */
int ga_html_save(const struct ga_arguments *arguments, struct ga_text *html);

/* The same for another flag that names a file, and for any bytes. */
int ga_html_save_as(const struct ga_arguments *arguments, const char *flag, struct ga_text *html);

#endif
