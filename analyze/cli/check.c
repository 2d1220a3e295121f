#include "base/units.h"
#include "cli/output.h"
#include "render/gate.h"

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

static int run_check(const struct ga_arguments *arguments) {
    struct ga_gate gate = {0};
    struct ga_error error;
    if (!ga_arguments_has(arguments, "max-bytes"))
        return ga_output_usage(arguments->command,
                               "check needs a limit, such as --max-bytes 256KB");
    if (!ga_arguments_number(arguments, "max-bytes", ga_units_parse_size, &gate.max_bytes, &error))
        return ga_output_usage(arguments->command, "%s", error.text);

    bool ok = true;
    for (size_t i = 0; ok && i < arguments->operands.count; i++)
        ok = ga_gate_add(&gate, arguments->operands.items[i]);
    ga_fleet_fold(&gate.fleet);
    int status = ok && ga_gate_judge(&gate) ? print(&gate, ga_arguments_has(arguments, "json"))
                                            : ga_output_no_memory();
    for (size_t i = 0; i < gate.fleet.unreadable.count; i++) {
        ga_output_message("%s", gate.fleet.unreadable.items[i].message);
        status = GA_EXIT_FAILED;
    }
    if (gate.excesses.count > 0)
        status = GA_EXIT_CHECK_FAILED;
    ga_gate_free(&gate);
    return status;
}

const struct ga_command ga_command_check = {
    .name = "check",
    .operands = "DUMP|FOLDER...",
    .summary = "fail if a finding is larger than a limit: a gate for CI",
    .description = "Exits with 1 if a finding other than work in flight is larger than the limit. "
                   "In a capture for growth, a retainer of a tenth of the heap counts too. A "
                   "folder with no dump passes only if its histories show that the trigger had "
                   "its chance; if not, the status is 3.",
    .example = "check captures --max-bytes 256KB",
    .options =
        (const struct ga_option[]){
            {.name = "max-bytes", .value = "SIZE", .help = "the limit (required)"},
            GA_OPTION_JSON,
            {0},
        },
    .least_operands = 1,
    .most_operands = GA_ANY_NUMBER,
    .run = run_check,
};
