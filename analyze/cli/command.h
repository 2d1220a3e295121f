/* What a command is. To add one, write NAME.c with a `const struct ga_command ga_command_NAME`,
 * and list it in commands.c, commands/help.c, Makefile.inc and man/genaware.1. */
#ifndef GA_CLI_COMMAND_H
#define GA_CLI_COMMAND_H

#include "base/array.h"
#include "base/error.h"
#include "base/names.h"

#include <limits.h>
#include <stdint.h>

enum ga_exit {
    GA_EXIT_DONE = 0,
    GA_EXIT_CHECK_FAILED = 1,
    GA_EXIT_USAGE = 2,
    GA_EXIT_FAILED = 3 /* the input is unreadable, or the work failed */
};

struct ga_option {
    const char *name;  /* without its dashes */
    const char *value; /* what it takes, such as "SIZE"; NULL for a switch */
    const char *help;
    char letter; /* of its short form, or 0 */
};

#define GA_OPTION_JSON                                                                             \
    { .name = "json", .help = "print JSON" }
#define GA_OPTION_FULL                                                                             \
    { .name = "full", .help = "show every step of a chain, the insides of collections too" }
#define GA_OPTION_HTML                                                                             \
    { .name = "html", .value = "FILE", .help = "write a self-contained page for a browser" }
#define GA_OPTION_RUNTIME                                                                          \
    {                                                                                              \
        .name = "runtime", .value = "FOLDER",                                                      \
        .help = "the .NET that a core dump ran on, if it is not installed"                         \
    }
#define GA_ANY_NUMBER UINT_MAX

struct ga_arguments;

struct ga_command {
    const char *name;
    const char *operands;            /* as in a synopsis: "DUMP TYPE|ADDRESS" */
    const char *summary;             /* one line */
    const char *description;         /* one paragraph */
    const char *example;             /* what follows "genaware " */
    const struct ga_option *options; /* ends with a zeroed one; may be NULL */
    unsigned least_operands;
    unsigned most_operands;
    bool takes_settings; /* every setting of the hook is one of its flags */
    bool takes_program;  /* the first operand ends the flags: the rest is a command line */
    int (*run)(const struct ga_arguments *arguments); /* gives the exit status */
};

/* Every command, then NULL. */
extern const struct ga_command *const ga_commands[];

/* The command of that name, or NULL with an error that suggests the nearest. */
const struct ga_command *ga_command_find(const char *name, struct ga_error *error);

/* Lists all of a command's flags, with its settings and --help. False past the last. */
bool ga_command_option(const struct ga_command *command, size_t index, struct ga_option *option);

struct ga_flag {
    const char *name;
    const char *value; /* "" for a switch */
};

/* A parsed command line. Its strings are those of argv, but for a path that began with "~/". */
struct ga_arguments {
    const struct ga_command *command;
    GA_ARRAY(struct ga_flag) flags;
    GA_ARRAY(const char *) operands; /* followed by a NULL that is not counted */
    struct ga_names names;
};

/* Parses the words after the command's name, which end with NULL. With --help among them, the
 * number of operands is not checked. */
bool ga_arguments_parse(const struct ga_command *command, char *const *words,
                        struct ga_arguments *arguments, struct ga_error *error);

/* The last value given for a flag, or NULL. */
const char *ga_arguments_value(const struct ga_arguments *arguments, const char *name);
bool ga_arguments_has(const struct ga_arguments *arguments, const char *name);

/* Reads a flag with one of the ga_units_parse functions. Leaves *value alone if it is not given. */
bool ga_arguments_number(const struct ga_arguments *arguments, const char *name,
                         bool (*parse)(const char *, uint64_t *, struct ga_error *),
                         uint64_t *value, struct ga_error *error);

/* The index of a flag's value in a list that ends with NULL. Leaves *index alone if the flag is not
 * given. */
bool ga_arguments_choice(const struct ga_arguments *arguments, const char *name,
                         const char *const *choices, size_t *index, struct ga_error *error);

/* Fails if two flags are given out of a list that ends with NULL. */
bool ga_arguments_at_most_one(const struct ga_arguments *arguments, const char *const *names,
                              struct ga_error *error);

void ga_arguments_free(struct ga_arguments *arguments);

#endif
