#include "base/units.h"
#include "cli/examples.h"
#include "cli/operand.h"
#include "cli/output.h"
#include "cli/save.h"
#include "cli/verdict.h"
#include "query/open.h"
#include "render/ci/annotations.h"
#include "render/ci/sarif.h"
#include "render/text/gate.h"

#include <limits.h>
#include <unistd.h>

static int print(const struct ga_gate *gate, bool as_json) {
    if (as_json) {
        struct ga_json json = {0};
        ga_render_gate_json(&json, gate);
        return ga_output_write(stdout, &json.text);
    }
    struct ga_page page = ga_output_page(stdout);
    ga_render_gate(&page, gate);
    return ga_output_write(stdout, &page.text);
}

/* Annotations go to stderr, where the runner reads them too, so that stdout stays the result. */
static int tell_ci(const struct ga_arguments *arguments, const struct ga_gate *gate) {
    char folder[PATH_MAX];
    const char *actions = getenv("GITHUB_ACTIONS");
    const char *root = getenv("GITHUB_WORKSPACE");
    if (root == NULL)
        root = getcwd(folder, sizeof folder) != NULL ? folder : "";
    ga_alert_list alerts = {0};
    int status = ga_alerts_list(gate, &alerts) ? GA_EXIT_DONE : ga_output_no_memory();
    if (status == GA_EXIT_DONE && actions != NULL && strcmp(actions, "true") == 0) {
        struct ga_text annotations = {0};
        ga_render_annotations(&annotations, &alerts, root);
        fflush(stdout);
        status = ga_output_write(stderr, &annotations);
    }
    if (status == GA_EXIT_DONE && ga_arguments_has(arguments, "sarif")) {
        struct ga_json json = {0};
        ga_render_sarif(&json, gate, &alerts, root);
        status = ga_save_result(arguments, "sarif", &json.text);
    }
    ga_alerts_free(&alerts);
    return status;
}

static bool can_show_growth(const struct ga_arguments *arguments) {
    for (size_t i = 0; i < arguments->operands.count; i++) {
        const char *path = arguments->operands.items[i];
        if (!ga_dump_is_dump(path))
            return true;
    }
    return arguments->operands.count >= GA_GROWTH_WINDOWS;
}

/* Gives an exit status. */
static int read_limits(const struct ga_arguments *arguments, struct ga_gate *gate) {
    struct ga_acceptance *acceptance = &gate->acceptance;
    struct ga_error error;
    if (!ga_arguments_number(arguments, "max-bytes", ga_units_parse_size, &gate->max_bytes,
                             &error) ||
        !ga_arguments_number(arguments, "max-growth", ga_units_parse_size, &acceptance->max_growth,
                             &error))
        return ga_output_usage(arguments->command, "%s", error.text);
    if (gate->max_bytes == GA_UNKNOWN && !can_show_growth(arguments))
        return ga_output_usage(arguments->command,
                               "fewer than three dumps show no growth: name their folder, or set a "
                               "limit such as --max-bytes 256KB");
    for (size_t i = 0; i < arguments->flags.count; i++) {
        const struct ga_flag *flag = &arguments->flags.items[i];
        if (strcmp(flag->name, "ignore") == 0 && !ga_acceptance_add(acceptance, flag->value))
            return ga_output_no_memory();
        if (strcmp(flag->name, "baseline") == 0 &&
            !ga_acceptance_add_file(acceptance, flag->value, &error))
            return ga_output_failure(&error);
    }
    return GA_EXIT_DONE;
}

static int judge(const struct ga_arguments *arguments, struct ga_gate *gate) {
    bool ok = true;
    for (size_t i = 0; ok && i < arguments->operands.count; i++) {
        struct ga_operand file;
        ga_operand_convert(&file, arguments, i, false);
        ok = ga_gate_add(gate, file.source);
        ga_operand_close(&file);
    }
    ga_report_set_fold(&gate->set);
    if (!ok || !ga_verdict_reach(&gate->leaks, &gate->acceptance, false) || !ga_gate_judge(gate))
        return ga_output_no_memory();
    if (ga_arguments_has(arguments, "values")) {
        ga_examples_add_to_reports(&gate->set);
        ga_examples_add_to_leaks(&gate->leaks);
    }
    const char *sarif = ga_arguments_value(arguments, "sarif");
    bool prints_sarif = sarif != NULL && strcmp(sarif, "-") == 0;
    int status = prints_sarif ? GA_EXIT_DONE : print(gate, ga_arguments_has(arguments, "json"));
    int told = tell_ci(arguments, gate);
    status = status == GA_EXIT_DONE ? told : status;
    for (size_t i = 0; i < gate->set.unreadable.count; i++)
        ga_output_message("%s", gate->set.unreadable.items[i].message);
    if (gate->result == GA_GATE_FAILED)
        return GA_EXIT_CHECK_FAILED;
    return gate->result == GA_GATE_UNDECIDED ? GA_EXIT_FAILED : status;
}

static int run_check(const struct ga_arguments *arguments) {
    struct ga_gate gate = {.max_bytes = GA_UNKNOWN};
    int status = read_limits(arguments, &gate);
    if (status == GA_EXIT_DONE)
        status = judge(arguments, &gate);
    ga_gate_free(&gate);
    return status;
}

const struct ga_command ga_command_check = {
    .name = "check",
    .operands = "FOLDER|FILE...",
    .summary = "fail if there is a leak: a gate for CI",
    .description =
        "Exits with 1 if the verdict is leaking, with 0 if it is healthy, and with 3 if it "
        "is undecided. With --max-bytes it judges by that limit instead: it fails if a "
        "holder grew by more, or if a dump has a larger finding other than work in flight.",
    .example = "check captures --ignore 'Shop.Catalog._prices'",
    .options =
        (const struct ga_option[]){
            {.name = "max-bytes",
             .value = "SIZE",
             .help = "the limit on any finding, and on any growth"},
            {.name = "max-growth",
             .value = "SIZE",
             .help = "accept a leak that grew by no more than this"},
            {.name = "ignore",
             .value = "PATTERN",
             .help = "accept the holders with this name or fingerprint; may be repeated"},
            {.name = "baseline",
             .value = "FILE",
             .help = "accept what grew in this JSON of leaks or check, or a list of patterns"},
            GA_OPTION_JSON,
            {.name = "sarif",
             .value = "FILE",
             .help = "also write the result as SARIF, for code scanning"},
            {.name = "values", .help = "show values, in the SARIF and the annotations too"},
            GA_OPTION_RUNTIME,
            {0},
        },
    .least_operands = 1,
    .most_operands = GA_ANY_NUMBER,
    .run = run_check,
};
