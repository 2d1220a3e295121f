/* Adds a few values to each holder that is shown, where its dump has any. Nothing else reads them,
 * so a result that these are not called for has none. A failure is a message, and no more. */
#ifndef GA_CLI_EXAMPLES_H
#define GA_CLI_EXAMPLES_H

#include "cli/command.h"
#include "query/reports/report_set.h"
#include "query/series/diff.h"
#include "verdict/leaks.h"

#define GA_OPTION_VALUES                                                                           \
    { .name = "values", .help = "show values in the page too, and those of a core dump" }

/* A page gets passed around, so it has them only if they are asked for again. */
bool ga_examples_are_wanted(const struct ga_arguments *arguments);

void ga_examples_add_to_reports(struct ga_report_set *set);
void ga_examples_add_to_diff(struct ga_diff *diff);

/* From the dumps of the leaks. */
void ga_examples_add_to_leaks(struct ga_leaks *leaks);

#endif
