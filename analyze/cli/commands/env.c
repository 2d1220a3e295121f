#include "capture/locate.h"
#include "cli/capturing/setup.h"
#include "cli/output.h"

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

static int run_env(const struct ga_arguments *arguments) {
    static const char *const formats[] = {[GA_VARIABLES_SH] = "sh",
                                          [GA_VARIABLES_DOCKER] = "docker",
                                          [GA_VARIABLES_SYSTEMD] = "systemd",
                                          [GA_VARIABLES_K8S] = "k8s",
                                          NULL};
    const char *hook = ga_arguments_value(arguments, "hook");
    struct ga_error error;
    if (!ga_arguments_at_most_one(arguments, (const char *[]){"format", "json", NULL}, &error))
        return ga_output_usage(arguments->command, "%s", error.text);
    if (hook != NULL && hook[0] != '/')
        return ga_output_usage(arguments->command, "--hook: '%s' is not an absolute path", hook);

    size_t format = GA_VARIABLES_SH;
    char own_hook[PATH_MAX];
    struct ga_setup setup = {0};
    int status;
    if (!ga_arguments_choice(arguments, "format", formats, &format, &error) ||
        !ga_setup_read(arguments, &setup, &error)) {
        status = ga_output_usage(arguments->command, "%s", error.text);
    } else if ((hook == NULL && !ga_locate_hook(own_hook, &error)) ||
               !ga_setup_load_hook(&setup, hook != NULL ? hook : own_hook, &error)) {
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
            {.name = "hook",
             .value = "FILE",
             .help = "where the process will find libgenaware-clr.so, if not where it is here"},
            GA_OPTION_JSON,
            {0},
        },
    .takes_settings = true,
    .run = run_env,
};
