#include "store/redact.h"
#include "cli/output.h"
#include "query/open.h"

#include <signal.h>
#include <unistd.h>

static int run_redact(const struct ga_arguments *arguments) {
    const char *from = arguments->operands.items[0];
    const char *to = arguments->operands.items[1];
    struct ga_error error;
    struct ga_dump dump;
    if (ga_dump_needs_converting(from) && access(from, R_OK) == 0)
        return ga_output_usage(arguments->command,
                               "%s is not a dump; `genaware import` makes one "
                               "that has no values",
                               from);
    bool ok = ga_dump_open(GA_SOURCE_AT(from), &dump, &error);
    ga_dump_close(&dump);
    signal(SIGXFSZ, SIG_IGN);
    if (!ok || !ga_redact(from, to, &error))
        return ga_output_failure(&error);
    ga_output_message("wrote %s, which holds no values", to);
    return GA_EXIT_DONE;
}

const struct ga_command ga_command_redact = {
    .name = "redact",
    .operands = "DUMP COPY",
    .summary = "copy a dump without its values, to share it",
    .description =
        "Writes a new dump with none of the strings and numbers that --values stored, "
        "no messages of exceptions, and no table that was added by hand. Names of types, "
        "fields, methods, threads and source files stay.",
    .example = "redact genaware.4242.66.db for-the-ticket.db",
    .least_operands = 2,
    .most_operands = 2,
    .run = run_redact,
};
