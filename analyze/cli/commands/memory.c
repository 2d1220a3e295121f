#include "render/text/memory.h"
#include "cli/operand.h"
#include "cli/output.h"
#include "render/json/memory.h"

static int print(const struct ga_report *report, const struct ga_arguments *arguments) {
    if (ga_arguments_has(arguments, "json")) {
        struct ga_json json = {0};
        ga_render_memory_json(&json, report);
        return ga_output_write(stdout, &json.text);
    }
    struct ga_page page = ga_output_page(stdout);
    ga_render_memory(&page, report, ga_arguments_has(arguments, "all"));
    return ga_output_write(stdout, &page.text);
}

static int run_memory(const struct ga_arguments *arguments) {
    struct ga_error error;
    struct ga_operand file;
    struct ga_report report = {0};
    bool ok = ga_operand_open(&file, arguments, 0, &error) &&
              ga_report_read(file.source, &report, &error) &&
              ga_values_read_duplicates(&file.dump, &report.conclusions.names, &report.duplicates,
                                        &error);
    int status = ok ? print(&report, arguments) : ga_output_failure(&error);
    ga_report_free(&report);
    ga_operand_close(&file);
    return status;
}

const struct ga_command ga_command_memory = {
    .name = "memory",
    .operands = "DUMP",
    .summary = "split resident memory into its parts, and find waste",
    .description = "Shows where the process's resident memory is: in objects, in free space "
                   "between them, in malloc, in stacks, in code and in files. Names the holders of "
                   "free space, of native memory and of waste, and counts threads and assemblies.",
    .example = "memory genaware.4242.66.db",
    .options =
        (const struct ga_option[]){
            {.name = "all", .help = "show small holders too"},
            {.name = "values", .help = "quote the duplicate strings of a core dump"},
            GA_OPTION_RUNTIME,
            GA_OPTION_JSON,
            {0},
        },
    .least_operands = 1,
    .most_operands = 1,
    .run = run_memory,
};
