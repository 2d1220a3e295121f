#include "cli/operand.h"
#include "cli/output.h"
#include "render/text/lists.h"

static int print(const struct ga_type_list *list, const struct ga_arguments *arguments) {
    if (ga_arguments_has(arguments, "json")) {
        struct ga_json json = {0};
        ga_render_types_json(&json, list);
        return ga_output_write(stdout, &json.text);
    }
    struct ga_page page = ga_output_page(stdout);
    ga_render_types(&page, list, ga_arguments_has(arguments, "all"));
    return ga_output_write(stdout, &page.text);
}

static int run_types(const struct ga_arguments *arguments) {
    static const char *const orders[] = {[GA_TYPES_BY_BYTES] = "bytes",
                                         [GA_TYPES_BY_OBJECTS] = "objects",
                                         [GA_TYPES_BY_RETAINED] = "retained",
                                         NULL};
    struct ga_error error;
    size_t order = GA_TYPES_BY_BYTES;
    if (!ga_arguments_choice(arguments, "sort", orders, &order, &error))
        return ga_output_usage(arguments->command, "%s", error.text);

    struct ga_operand file;
    struct ga_type_list list = {0};
    bool ok = ga_operand_open(&file, arguments, 0, &error) &&
              ga_type_list_read(&file.dump, (enum ga_type_order)order, &list, &error);
    int status = ok ? print(&list, arguments) : ga_output_failure(&error);
    ga_type_list_free(&list);
    ga_operand_close(&file);
    return status;
}

const struct ga_command ga_command_types = {
    .name = "types",
    .operands = "DUMP",
    .summary = "list objects, bytes and retained bytes by type and generation",
    .description =
        "Lists the largest types, with their bytes in each generation after the "
        "collection. Retained bytes are what would be freed along with a type's objects.",
    .example = "types genaware.4242.66.db --sort retained",
    .options =
        (const struct ga_option[]){
            {.name = "sort", .value = "COLUMN", .help = "bytes (the default), objects or retained"},
            {.name = "all", .help = "show every type"},
            GA_OPTION_JSON,
            GA_OPTION_RUNTIME,
            {0},
        },
    .least_operands = 1,
    .most_operands = 1,
    .run = run_types,
};
