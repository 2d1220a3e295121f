#include "cli/operand.h"
#include "cli/output.h"
#include "cli/subject.h"
#include "render/text/lists.h"

static int print(const struct ga_why *why, struct ga_detail detail, bool as_json) {
    if (as_json) {
        struct ga_json json = {0};
        ga_render_why_json(&json, why);
        return ga_output_write(stdout, &json.text);
    }
    struct ga_page page = ga_output_page(stdout);
    ga_render_why(&page, why, detail);
    return ga_output_write(stdout, &page.text);
}

static int run_why(const struct ga_arguments *arguments) {
    struct ga_detail detail = {.all = ga_arguments_has(arguments, "all"),
                               .full = ga_arguments_has(arguments, "full")};
    const char *typed = arguments->operands.items[1];
    struct ga_operand file;
    struct ga_why why = {0};
    struct ga_error error;
    struct ga_subject subject = {0};
    int status = ga_operand_open(&file, arguments, 0, &error)
                     ? ga_subject_find(&file.dump, typed, false, &subject)
                     : ga_output_failure(&error);
    if (status == GA_EXIT_DONE &&
        !(subject.type ? ga_why_read_type(&file.dump, subject.type, detail.full, &why, &error)
                       : ga_why_read_object(&file.dump, subject.object, detail.full, &why, &error)))
        status = ga_output_failure(&error);
    if (status == GA_EXIT_DONE)
        status = print(&why, detail, ga_arguments_has(arguments, "json"));
    ga_why_free(&why);
    ga_subject_free(&subject);
    ga_operand_close(&file);
    return status;
}

const struct ga_command ga_command_why = {
    .name = "why",
    .operands = "DUMP TYPE|ADDRESS",
    .summary = "show what holds the instances of a type, or one object",
    .description = "Groups the instances of a type by the chain that holds them. The type may be "
                   "in any case, use C# keywords, and go without its namespace or its generic "
                   "arguments. An address, in hexadecimal or decimal, gives one object's chain.",
    .example = "why genaware.4242.66.db 'byte[]'",
    .options =
        (const struct ga_option[]){
            {.name = "all", .help = "show every group"},
            GA_OPTION_FULL,
            GA_OPTION_JSON,
            GA_OPTION_RUNTIME,
            {0},
        },
    .least_operands = 2,
    .most_operands = 2,
    .run = run_why,
};
