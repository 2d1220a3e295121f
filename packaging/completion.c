/* Prints shell completion from the table of commands: for zsh all of it, and for bash the part that
 * follows completion.bash. It runs during the build, and is not installed. */
#include "cli/command.h"

#include <stdio.h>
#include <string.h>

static void print_bash(void) {
    printf("\n_genaware_commands() {\n    echo");
    for (const struct ga_command *const *command = ga_commands; *command != NULL; command++)
        printf(" %s", (*command)->name);
    printf("\n}\n\n_genaware_describe() {\n    case $1 in\n");
    for (const struct ga_command *const *command = ga_commands; *command != NULL; command++) {
        printf("    %s)\n        operands='%s'\n", (*command)->name, (*command)->operands);
        struct ga_option option;
        for (size_t i = 0; ga_command_option(*command, i, &option); i++) {
            const char *value = option.value != NULL ? option.value : "";
            printf("        flags['--%s']='%s'\n", option.name, value);
            if (option.letter != 0)
                printf("        flags['-%c']='%s'\n", option.letter, value);
        }
        printf("        ;;\n");
    }
    printf("    esac\n}\n");
}

/* For the inside of single quotes, in a specification where brackets and colons have a meaning. */
static void print_zsh_text(const char *text) {
    for (; *text != '\0'; text++) {
        if (*text == '\'')
            printf("'\\''");
        else
            printf("%s%c", strchr("[]:\\", *text) != NULL ? "\\" : "", *text);
    }
}

/* What completes a value or an operand, by its name in the help. */
static const char *zsh_action(const char *kind) {
    if (strcmp(kind, "[COMMAND]") == 0)
        return "_genaware_commands";
    if (strcmp(kind, "PID") == 0)
        return "_pids";
    if (strcmp(kind, "FOLDER") == 0)
        return "_files -/";
    if (strstr(kind, "DUMP") != NULL || strstr(kind, "FILE") != NULL || strstr(kind, "OLD") != NULL)
        return "_files";
    return " ";
}

static void print_zsh_flag(const char *dashes, const char *name, const struct ga_option *option) {
    printf(" \\\n            '*%s%s%s[", dashes, name, option->value != NULL ? "=" : "");
    print_zsh_text(option->help);
    printf("]");
    if (option->value != NULL) {
        printf(":");
        print_zsh_text(option->value);
        printf(":%s", zsh_action(option->value));
    }
    printf("'");
}

static void print_zsh_command(const struct ga_command *command) {
    printf("    %s)\n        _arguments -S%s", command->name,
           command->takes_program ? " -A '-*'" : "");
    struct ga_option option;
    for (size_t i = 0; ga_command_option(command, i, &option); i++) {
        print_zsh_flag("--", option.name, &option);
        if (option.letter != 0)
            print_zsh_flag("-", (char[]){option.letter, '\0'}, &option);
    }
    if (command->takes_program)
        printf(" \\\n            '*:::command:_normal'");
    else if (command->most_operands > 0)
        printf(" \\\n            '*:%s:%s'", command->operands, zsh_action(command->operands));
    printf("\n        ;;\n");
}

static void print_zsh(void) {
    printf("#compdef genaware\n\n_genaware_commands() {\n    local -a known=(\n");
    for (const struct ga_command *const *command = ga_commands; *command != NULL; command++) {
        printf("        '%s:", (*command)->name);
        print_zsh_text((*command)->summary);
        printf("'\n");
    }
    printf("    )\n"
           "    _describe command known\n"
           "}\n\n"
           "if ((CURRENT == 2)); then\n"
           "    _arguments '--help[list the commands]' '--version[show the version]' \\\n"
           "        ':command:_genaware_commands'\n"
           "else\n"
           "    shift words\n"
           "    ((CURRENT--))\n"
           "    case $words[1] in\n");
    for (const struct ga_command *const *command = ga_commands; *command != NULL; command++)
        print_zsh_command(*command);
    printf("    esac\nfi\n");
}

int main(int argc, char **argv) {
    if (argc == 2 && strcmp(argv[1], "bash") == 0) {
        print_bash();
    } else if (argc == 2 && strcmp(argv[1], "zsh") == 0) {
        print_zsh();
    } else {
        fprintf(stderr, "usage: completion bash|zsh\n");
        return GA_EXIT_USAGE;
    }
    return fflush(stdout) == 0 && !ferror(stdout) ? GA_EXIT_DONE : GA_EXIT_FAILED;
}
