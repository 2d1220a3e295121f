#include "clr/profiler/program.h"

#include "base/text.h"

#include <limits.h>
#include <stdio.h>
#include <strings.h>
#include <unistd.h>

static const char *base_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

static bool is_assembly(const char *argument) {
    const char *ending = strrchr(argument, '.');
    return ending != NULL && (strcasecmp(ending, ".dll") == 0 || strcasecmp(ending, ".exe") == 0);
}

/* The assembly or the verb that follows `dotnet` and its options, or else the program itself. */
static const char *find_entry(const struct ga_command_line *line, bool *is_verb) {
    const char *program = ga_command_line_next(line, NULL);
    *is_verb = false;
    if (program == NULL || strcmp(base_name(program), "dotnet") != 0)
        return program ? program : "";
    const char *argument = ga_command_line_next(line, program);
    while (argument != NULL && (argument[0] == '-' || strcmp(argument, "exec") == 0)) {
        bool takes_value = ga_starts_with(argument, "--") && strcmp(argument, "--diagnostics") != 0;
        argument = ga_command_line_next(line, argument);
        if (takes_value && argument != NULL)
            argument = ga_command_line_next(line, argument);
    }
    *is_verb = argument == NULL || !is_assembly(argument);
    return *is_verb ? program : argument;
}

const char *ga_clr_program_name(const struct ga_command_line *line) {
    bool is_verb;
    return base_name(find_entry(line, &is_verb));
}

static const char *find_option(const struct ga_command_line *line, const char *option) {
    bool is_verb;
    const char *entry = find_entry(line, &is_verb);
    for (const char *argument = ga_command_line_next(line, NULL);
         argument != NULL && argument != entry; argument = ga_command_line_next(line, argument)) {
        if (strcmp(argument, option) == 0)
            return ga_command_line_next(line, argument);
    }
    return NULL;
}

const char *ga_clr_program_deps_file(const struct ga_command_line *line) {
    return find_option(line, "--depsfile");
}

void ga_clr_program_config_file(const struct ga_command_line *line, char *path, size_t size) {
    bool is_verb;
    const char *entry = find_entry(line, &is_verb);
    const char *chosen = find_option(line, "--runtimeconfig");
    char program[PATH_MAX] = "";
    if (is_assembly(entry))
        snprintf(program, sizeof program, "%.*s", (int)(strrchr(entry, '.') - entry), entry);
    else if (readlink("/proc/self/exe", program, sizeof program - 1) < 0)
        program[0] = '\0';
    snprintf(path, size, "%s%s", chosen ? chosen : program, chosen ? "" : ".runtimeconfig.json");
}

bool ga_clr_program_is_sdk(const struct ga_command_line *line) {
    bool is_verb;
    const char *entry = find_entry(line, &is_verb);
    /* The SDK lives in <root>/sdk/<version>/. Its test host runs the user's tests, so that counts
     * as the user's program. */
    const char *folder = strstr(entry, "/sdk/");
    bool in_sdk = folder != NULL && folder[5] >= '0' && folder[5] <= '9';
    return is_verb || (in_sdk && !ga_starts_with(base_name(entry), "testhost"));
}
