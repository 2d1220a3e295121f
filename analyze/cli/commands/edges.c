#include "cli/operand.h"
#include "cli/output.h"
#include "render/text/lists.h"

static int print(const struct ga_edge_list *list, bool as_json) {
    if (as_json) {
        struct ga_json json = {0};
        ga_render_edges_json(&json, list);
        return ga_output_write(stdout, &json.text);
    }
    struct ga_page page = ga_output_page(stdout);
    ga_render_edges(&page, list);
    return ga_output_write(stdout, &page.text);
}

static int run_edges(const struct ga_arguments *arguments) {
    struct ga_operand file;
    struct ga_edge_list list = {0};
    struct ga_error error;
    bool ok = ga_operand_open(&file, arguments, 0, &error) &&
              ga_edge_list_read(&file.dump, &list, &error);
    int status = ok ? print(&list, ga_arguments_has(arguments, "json")) : ga_output_failure(&error);
    ga_edge_list_free(&list);
    ga_operand_close(&file);
    return status;
}

const struct ga_command ga_command_edges = {
    .name = "edges",
    .operands = "DUMP",
    .summary = "list the references from older to younger objects, by field",
    .description = "Lists every reference from an older object to a younger, grouped by field. "
                   "Generations are as they were before the collection.",
    .example = "edges genaware.4242.66.db",
    .options = (const struct ga_option[]){GA_OPTION_JSON, GA_OPTION_RUNTIME, {0}},
    .least_operands = 1,
    .most_operands = 1,
    .run = run_edges,
};
