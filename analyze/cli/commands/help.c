#include "cli/commands/help.h"

#include "cli/output.h"

enum {
    SUMMARY_COLUMN = 11,
    FLAG_HELP_COLUMN = 24
};

int ga_help_overview(FILE *stream) {
    struct ga_page page = ga_output_page(stream);
    ga_page_line(&page, "Usage: genaware COMMAND [flags] [operands]");
    ga_page_gap(&page);
    ga_page_line(&page, "Finds the field that keeps young objects alive in a .NET process.");
    ga_page_heading(&page, "Commands:");
    for (const struct ga_command *const *command = ga_commands; *command != NULL; command++) {
        ga_page_add(&page, "  %s", (*command)->name);
        ga_page_pad(&page, SUMMARY_COLUMN, 1);
        ga_page_line(&page, "%s", (*command)->summary);
    }
    ga_page_heading(&page, "Start with:");
    ga_page_line(&page, "  genaware run -- dotnet app.dll");
    ga_page_gap(&page);
    ga_page_line(&page, "See also 'genaware COMMAND --help', 'genaware --version' and "
                        "'man genaware'.");
    return ga_output_write(stream, &page.text);
}

int ga_help_command(const struct ga_command *command) {
    struct ga_page page = ga_output_page(stdout);
    ga_page_line(&page, "Usage: genaware %s [flags] %s%s", command->name,
                 command->takes_program ? "-- " : "", command->operands);
    ga_page_gap(&page);
    ga_page_wrap(&page, 0, "%s", command->description);
    ga_page_heading(&page, "Flags:");
    struct ga_option option;
    for (size_t i = 0; ga_command_option(command, i, &option); i++) {
        ga_page_add(&page, "  ");
        if (option.letter != 0)
            ga_page_add(&page, "-%c, ", option.letter);
        ga_page_add(&page, "--%s %s", option.name, option.value != NULL ? option.value : "");
        ga_page_pad(&page, FLAG_HELP_COLUMN, 1);
        ga_page_wrap(&page, FLAG_HELP_COLUMN, "%s", option.help);
    }
    ga_page_heading(&page, "Example:");
    ga_page_line(&page, "  genaware %s", command->example);
    return ga_output_write(stdout, &page.text);
}

static int run_help(const struct ga_arguments *arguments) {
    if (arguments->operands.count == 0)
        return ga_help_overview(stdout);
    struct ga_error error;
    const struct ga_command *command = ga_command_find(arguments->operands.items[0], &error);
    return command != NULL ? ga_help_command(command) : ga_output_usage(NULL, "%s", error.text);
}

const struct ga_command ga_command_help = {
    .name = "help",
    .operands = "[COMMAND]",
    .summary = "show the help of a command",
    .description = "Shows the help of one command, or lists them all.",
    .example = "help run",
    .most_operands = 1,
    .run = run_help,
};
