#include "cli/capturing/setup.h"
#include "cli/output.h"
#include "process/installation.h"

static int print(const struct ga_arguments *arguments, const struct ga_setup *setup,
                 enum ga_variable_format format) {
    struct ga_json json = {0};
    if (ga_arguments_has(arguments, "json")) {
        ga_render_variables_json(&json, &setup->variables);
        return ga_output_write(stdout, &json.text);
    }
    struct ga_text text = {0};
    struct ga_error error;
    if (ga_render_variables(&text, &setup->variables, format, &error))
        return ga_output_write(stdout, &text);
    ga_text_free(&text);
    return ga_output_usage(arguments->command, "%s", error.text);
}

static bool place_hook(const char *hook, const char *copy, struct ga_profiler_paths *paths,
                       struct ga_error *error) {
    if (copy != NULL && !ga_installation_copy(copy, error))
        return false;
    if (hook != NULL) {
        snprintf(paths->usual, sizeof paths->usual, "%s", hook);
        snprintf(paths->arm64, sizeof paths->arm64, "%s", hook);
        return true;
    }
    if (!ga_platform_locate_profilers(copy, paths, error))
        return false;
    if (ga_installation_is_tool(paths->usual))
        ga_output_message("warning: only the tool's owner can run these files, and `dotnet tool "
                          "update` removes them; for a service, add --copy /opt/genaware");
    return true;
}

static int run_env(const struct ga_arguments *arguments) {
    static const char *const formats[] = {[GA_VARIABLES_SH] = "sh",
                                          [GA_VARIABLES_DOCKER] = "docker",
                                          [GA_VARIABLES_SYSTEMD] = "systemd",
                                          [GA_VARIABLES_K8S] = "k8s",
                                          NULL};
    const char *hook = ga_arguments_value(arguments, "hook");
    const char *copy = ga_arguments_value(arguments, "copy");
    struct ga_error error;
    if (!ga_arguments_at_most_one(arguments, (const char *[]){"format", "json", NULL}, &error))
        return ga_output_usage(arguments->command, "%s", error.text);
    if (hook != NULL && hook[0] != '/')
        return ga_output_usage(arguments->command, "--hook: '%s' is not an absolute path", hook);
    if (copy != NULL && copy[0] != '/')
        return ga_output_usage(arguments->command, "--copy: '%s' is not an absolute path", copy);

    size_t format = GA_VARIABLES_SH;
    struct ga_profiler_paths paths;
    struct ga_setup setup = {0};
    int status;
    if (!ga_arguments_choice(arguments, "format", formats, &format, &error) ||
        !ga_setup_read(arguments, &setup, &error)) {
        status = ga_output_usage(arguments->command, "%s", error.text);
    } else if (!place_hook(hook, copy, &paths, &error) ||
               !ga_setup_load_hook(&setup, &paths, &error)) {
        status = ga_output_failure(&error);
    } else {
        ga_setup_warn_if_disabled();
        status = print(arguments, &setup, (enum ga_variable_format)format);
    }
    ga_setup_free(&setup);
    return status;
}

const struct ga_command ga_command_env = {
    .name = "env",
    .operands = "",
    .summary = "print the variables that load the hook without a launcher",
    .description = "Prints the environment variables that do what 'run' does, for a process that "
                   "something else starts: as shell commands, a Docker env file, a systemd "
                   "drop-in, or the env of a Kubernetes container.",
    .example = "env --format systemd --out /var/tmp/captures",
    .options =
        (const struct ga_option[]){
            {.name = "format",
             .value = "FORMAT",
             .help = "sh (the default), docker, systemd or k8s"},
            {.name = "copy",
             .value = "FOLDER",
             .help = "copy the hook and the program there, for every user, and name that copy"},
            {.name = "hook",
             .value = "FILE",
             .help = "where the process will find libgenaware-clr.so, if not where it is here"},
            GA_OPTION_JSON,
            {0},
        },
    .takes_settings = true,
    .run = run_env,
};
