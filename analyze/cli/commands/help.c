#include "cli/commands/help.h"

#include "cli/output.h"

enum {
    SUMMARY_COLUMN = 11,
    FLAG_HELP_COLUMN = 24,
    MOST_LISTED = 8 /* in one row of the tables below */
};

/* These two tables only give an order. What they do not name comes last. */
static const struct {
    const char *question;
    const char *commands;
} questions[] = {
    {"Is it leaking?", "run attach leaks"},
    {"Who holds the memory, and what is in it?", "report why inspect types diff"},
    {"If it is no leak, where do memory and time go?", "memory timeline edges profile"},
    {"How do I watch it in production, or in CI?", "env metrics check"},
    {"How do I get a dump, or pass one on?", "ps snapshot import redact"},
};

static const struct {
    const char *command;
    const char *flags;
} common_flags[] = {
    {"run", "out collect values sample"}, {"env", "format out hook"},
    {"attach", "for out collect values"}, {"snapshot", "out values"},
    {"leaks", "all html json"},           {"report", "all html json"},
    {"profile", "kind html pprof"},       {"check", "ignore baseline max-growth"},
    {"import", "output symbols values"},
};

/* The place of a word among those of a list, or SIZE_MAX. */
static size_t place_in(const char *list, const char *word) {
    for (size_t place = 0; *list != '\0'; place++) {
        size_t length = strcspn(list, " ");
        if (length == strlen(word) && strncmp(list, word, length) == 0)
            return place;
        list += length + (list[length] == ' ');
    }
    return SIZE_MAX;
}

static bool answers_a_question(const struct ga_command *command) {
    bool answers = false;
    for (size_t i = 0; i < GA_COUNT_OF(questions); i++)
        answers |= place_in(questions[i].commands, command->name) != SIZE_MAX;
    return answers;
}

static void add_command(struct ga_page *page, const struct ga_command *command) {
    ga_page_add(page, "  %s", command->name);
    ga_page_pad(page, SUMMARY_COLUMN, 1);
    ga_page_line(page, "%s", command->summary);
}

static void add_commands(struct ga_page *page, const char *names) {
    for (size_t place = 0; place < MOST_LISTED; place++) {
        for (const struct ga_command *const *command = ga_commands; *command != NULL; command++) {
            if (place_in(names, (*command)->name) == place)
                add_command(page, *command);
        }
    }
}

int ga_help_overview(FILE *stream) {
    struct ga_page page = ga_output_page(stream);
    ga_page_line(&page, "Usage: genaware COMMAND [flags] [operands]");
    ga_page_gap(&page);
    ga_page_line(&page, "Tells whether a .NET process leaks, and finds the field to change.");
    for (size_t i = 0; i < GA_COUNT_OF(questions); i++) {
        ga_page_heading(&page, "%s", questions[i].question);
        add_commands(&page, questions[i].commands);
    }
    ga_page_heading(&page, "Anything else?");
    for (const struct ga_command *const *command = ga_commands; *command != NULL; command++) {
        if (!answers_a_question(*command))
            add_command(&page, *command);
    }
    ga_page_heading(&page, "Start with:");
    ga_page_line(&page, "  genaware run -- dotnet app.dll");
    ga_page_gap(&page);
    ga_page_line(&page, "See also 'genaware COMMAND --help', 'genaware --version' and "
                        "'man genaware'.");
    return ga_output_write(stream, &page.text);
}

/* Adds the flags that have this place in a list. */
static void add_flags(struct ga_page *page, const struct ga_command *command, const char *names,
                      size_t place) {
    struct ga_option option;
    for (size_t i = 0; ga_command_option(command, i, &option); i++) {
        if (place_in(names, option.name) != place)
            continue;
        ga_page_add(page, "  ");
        if (option.letter != 0)
            ga_page_add(page, "-%c, ", option.letter);
        ga_page_add(page, "--%s %s", option.name, option.value != NULL ? option.value : "");
        ga_page_pad(page, FLAG_HELP_COLUMN, 1);
        ga_page_wrap(page, FLAG_HELP_COLUMN, "%s", option.help);
    }
}

int ga_help_command(const struct ga_command *command) {
    const char *common = "";
    for (size_t i = 0; i < GA_COUNT_OF(common_flags); i++) {
        if (strcmp(common_flags[i].command, command->name) == 0)
            common = common_flags[i].flags;
    }
    struct ga_page page = ga_output_page(stdout);
    ga_page_line(&page, "Usage: genaware %s [flags] %s%s", command->name,
                 command->takes_program ? "-- " : "", command->operands);
    ga_page_gap(&page);
    ga_page_wrap(&page, 0, "%s", command->description);
    ga_page_heading(&page, "Example:");
    ga_page_line(&page, "  genaware %s", command->example);
    if (*common != '\0')
        ga_page_heading(&page, "Common flags:");
    for (size_t place = 0; place < MOST_LISTED; place++)
        add_flags(&page, command, common, place);
    ga_page_heading(&page, "%s", *common != '\0' ? "More flags:" : "Flags:");
    add_flags(&page, command, common, SIZE_MAX);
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
