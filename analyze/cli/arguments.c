#include "cli/command.h"

#include "base/spelling.h"
#include "base/text.h"

#include <stdio.h>
#include <string.h>

static bool find_long(const struct ga_command *command, const char *word, struct ga_option *option,
                      struct ga_error *error) {
    const char *start = word + strspn(word, "-");
    int length = (int)strcspn(start, "=");
    char name[64];
    snprintf(name, sizeof name, "%.*s", length, start);

    struct ga_spelling spelling = {.typed = name};
    for (size_t i = 0; ga_command_option(command, i, option); i++) {
        if (start == word + 2 && strcmp(option->name, name) == 0)
            return true;
        ga_spelling_offer(&spelling, option->name);
    }
    length += (int)(start - word);
    if (spelling.best != NULL)
        return ga_fail(error, "unknown flag '%.*s'; did you mean '--%s'?", length, word,
                       spelling.best);
    return ga_fail(error, "unknown flag '%.*s'", length, word);
}

static bool find_short(const struct ga_command *command, const char *word,
                       struct ga_option *option) {
    if (word[2] != '\0' && word[2] != '=')
        return false;
    for (size_t i = 0; ga_command_option(command, i, option); i++) {
        if (option->letter == word[1])
            return true;
    }
    return false;
}

/* A shell leaves the tilde of --out=~/dumps alone. */
static bool expand_home(struct ga_arguments *arguments, const struct ga_option *option,
                        const char **value, struct ga_error *error) {
    bool is_path = option->value != NULL &&
                   (strcmp(option->value, "FILE") == 0 || strcmp(option->value, "FOLDER") == 0 ||
                    strcmp(option->value, "DUMP") == 0);
    if (!is_path || (strcmp(*value, "~") != 0 && !ga_starts_with(*value, "~/")))
        return true;
    const char *home = getenv("HOME");
    if (home == NULL || *home == '\0')
        return ga_fail(error, "--%s: '%s' starts with ~, and HOME is not set", option->name,
                       *value);
    *value = ga_names_format(&arguments->names, "%s%s", home, *value + 1);
    return *value != NULL || ga_fail_memory(error);
}

/* Takes the flag at **words, and moves on to its value if that is a word of its own. */
static bool take_flag(struct ga_arguments *arguments, char *const **words, struct ga_error *error) {
    const char *word = **words;
    struct ga_option option;
    if (!find_short(arguments->command, word, &option) &&
        !find_long(arguments->command, word, &option, error))
        return false;

    const char *equals = strchr(word, '=');
    const char *next = (*words)[1];
    const char *value = equals != NULL ? equals + 1 : "";
    if (option.value == NULL && equals != NULL)
        return ga_fail(error, "--%s takes no value", option.name);
    if (option.value != NULL && equals == NULL) {
        if (next == NULL || strncmp(next, "--", 2) == 0)
            return ga_fail(error, "--%s needs a value: --%s %s", option.name, option.name,
                           option.value);
        value = next;
        ++*words;
    }
    return expand_home(arguments, &option, &value, error) &&
           (ga_array_push(&arguments->flags, (struct ga_flag){option.name, value}) ||
            ga_fail_memory(error));
}

static bool check_operands(const struct ga_arguments *arguments, struct ga_error *error) {
    const struct ga_command *command = arguments->command;
    if (arguments->operands.count < command->least_operands)
        return ga_fail(error, "%s needs %s", command->name, command->operands);
    if (arguments->operands.count > command->most_operands)
        return ga_fail(error, "unexpected '%s': %s takes %s",
                       arguments->operands.items[command->most_operands], command->name,
                       command->most_operands > 0 ? command->operands : "only flags");
    return true;
}

/* A word with a blank in its name is no flag: it may be SQL that starts with a comment. */
static bool is_flag(const char *word) {
    return word[0] == '-' && word[1] != '\0' && strcspn(word, " \n") >= strcspn(word, "=");
}

bool ga_arguments_parse(const struct ga_command *command, char *const *words,
                        struct ga_arguments *arguments, struct ga_error *error) {
    arguments->command = command;
    for (bool flags_ended = false; *words != NULL; words++) {
        if (!flags_ended && strcmp(*words, "--") == 0) {
            flags_ended = true;
        } else if (!flags_ended && is_flag(*words)) {
            if (!take_flag(arguments, &words, error))
                return false;
        } else {
            if (!ga_array_push(&arguments->operands, *words))
                return ga_fail_memory(error);
            flags_ended = flags_ended || command->takes_program;
        }
    }
    if (!ga_array_push(&arguments->operands, NULL))
        return ga_fail_memory(error);
    arguments->operands.count--;
    return ga_arguments_has(arguments, "help") || check_operands(arguments, error);
}

const char *ga_arguments_value(const struct ga_arguments *arguments, const char *name) {
    for (size_t i = arguments->flags.count; i-- > 0;) {
        if (strcmp(arguments->flags.items[i].name, name) == 0)
            return arguments->flags.items[i].value;
    }
    return NULL;
}

bool ga_arguments_has(const struct ga_arguments *arguments, const char *name) {
    return ga_arguments_value(arguments, name) != NULL;
}

bool ga_arguments_number(const struct ga_arguments *arguments, const char *name,
                         bool (*parse)(const char *, uint64_t *, struct ga_error *),
                         uint64_t *value, struct ga_error *error) {
    const char *text = ga_arguments_value(arguments, name);
    return text == NULL || parse(text, value, error) ||
           ga_fail(error, "--%s: %s", name, error->text);
}

bool ga_arguments_choice(const struct ga_arguments *arguments, const char *name,
                         const char *const *choices, size_t *index, struct ga_error *error) {
    const char *text = ga_arguments_value(arguments, name);
    if (text == NULL)
        return true;
    ga_error_set(error, "--%s: '%s' is not one of", name, text);
    for (size_t i = 0; choices[i] != NULL; i++) {
        if (strcasecmp(text, choices[i]) == 0) {
            *index = i;
            return true;
        }
        ga_error_set(error, "%s%s %s", error->text, i > 0 ? "," : "", choices[i]);
    }
    return false;
}

bool ga_arguments_at_most_one(const struct ga_arguments *arguments, const char *const *names,
                              struct ga_error *error) {
    for (const char *given = NULL; *names != NULL; names++) {
        if (!ga_arguments_has(arguments, *names))
            continue;
        if (given != NULL)
            return ga_fail(error, "choose either --%s or --%s", given, *names);
        given = *names;
    }
    return true;
}

void ga_arguments_free(struct ga_arguments *arguments) {
    ga_array_free(&arguments->flags);
    ga_array_free(&arguments->operands);
    ga_names_free(&arguments->names);
}
