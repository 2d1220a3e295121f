#include "cli/commands/help.h"
#include "cli/output.h"
#include "config.h"

static int dispatch(char *const *words) {
    const char *name = words[0];
    if (name == NULL) {
        ga_help_overview(stderr);
        return GA_EXIT_USAGE;
    }
    if (strcmp(name, "--version") == 0 || strcmp(name, "-V") == 0) {
        struct ga_text text = {0};
        ga_text_add(&text, PACKAGE_STRING "\n");
        return ga_output_write(stdout, &text);
    }
    if (strcmp(name, "--help") == 0 || strcmp(name, "-h") == 0)
        name = "help";
    if (name[0] == '-')
        return ga_output_usage(NULL, "expected a command before '%s'", name);

    struct ga_error error;
    const struct ga_command *command = ga_command_find(name, &error);
    if (command == NULL)
        return ga_output_usage(NULL, "%s", error.text);

    struct ga_arguments arguments = {0};
    int status;
    if (!ga_arguments_parse(command, words + 1, &arguments, &error))
        status = ga_output_usage(command, "%s", error.text);
    else if (ga_arguments_has(&arguments, "help"))
        status = ga_help_command(command);
    else
        status = command->run(&arguments);
    ga_arguments_free(&arguments);
    return status;
}

int main(int argc, char **argv) {
    return ga_output_finish(dispatch(argc > 0 ? argv + 1 : argv));
}
